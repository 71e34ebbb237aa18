qa_add_lane(thread
  SOURCES approval.cpp audience.cpp command_line.cpp handshake.cpp methods.cpp peers.cpp
    resuming.cpp turns.cpp
  KNOWN_DEFECTS known-defects.json)
