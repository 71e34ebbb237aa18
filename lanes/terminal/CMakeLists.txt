qa_add_lane(terminal SOURCES attached.cpp keys.cpp screen.cpp LINK QaLanes::terminal)
