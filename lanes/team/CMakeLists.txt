qa_add_lane(team
  SOURCES board.cpp mail.cpp members.cpp restart.cpp shutdown.cpp
  KNOWN_DEFECTS known-defects.json)
