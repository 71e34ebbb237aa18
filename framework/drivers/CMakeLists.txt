qa_add_room(drivers
  SOURCES drivers.cpp command/driver.cpp
    acp/driver.cpp acp/frame_check.cpp acp/session.cpp acp/updates.cpp
    claude/control.cpp claude/driver.cpp claude/session_file.cpp claude/stream.cpp
    codex/app_server.cpp codex/driver.cpp codex/exec.cpp codex/rollout.cpp
    pi/driver.cpp pi/events.cpp pi/rpc.cpp pi/session_file.cpp
  PUBLIC qa_agent)
qa_embed_schema(qa_drivers acp-driver kAcpDriverSchema)
qa_embed_schema(qa_drivers command-driver kCommandDriverSchema)
