qa_add_lane(runtime OPT_IN
  SOURCES code.cpp computer.cpp mcp.cpp
  KNOWN_DEFECTS known-defects.json
  DEFAULT_TARGETS oh-my-pi)
