qa_add_lane(daemon
  SOURCES detached.cpp lifecycle.cpp load.cpp
  KNOWN_DEFECTS known-defects.json)
