qa_add_lane(parity
  SOURCES app_server.cpp
  ALLOW_LIST allow-list.json
  KNOWN_DEFECTS known-defects.json)
