qa_add_lane(channel OPT_IN
  SOURCES messages.cpp triggers.cpp
  LINK QaLanes::channel
  DEFAULT_TARGETS openclaw)
