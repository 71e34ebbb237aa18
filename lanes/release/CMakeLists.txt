qa_add_lane(release
  SOURCES host.cpp mcp.cpp package.cpp
  MATRIX matrix.md
  KNOWN_DEFECTS known-defects.json
  DEFAULT_TARGETS pi older-pi)
