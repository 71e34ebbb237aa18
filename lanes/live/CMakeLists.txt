qa_add_lane(live OPT_IN SOURCES real_model.cpp LINK QaLanes::live)
