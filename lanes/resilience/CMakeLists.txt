qa_add_lane(resilience
  SOURCES compaction.cpp daemon.cpp http_errors.cpp signals.cpp streams.cpp
  KNOWN_DEFECTS known-defects.json)
