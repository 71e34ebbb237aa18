qa_add_lane(memory OPT_IN
  SOURCES facts.cpp sidecar.cpp
  LINK QaLanes::channel
  KNOWN_DEFECTS known-defects.json
  DEFAULT_TARGETS oh-my-pi)
