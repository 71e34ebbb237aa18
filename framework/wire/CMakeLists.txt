qa_add_room(wire
  SOURCES background.cpp client.cpp frame_log.cpp http_frames.cpp json_rpc.cpp line_splitter.cpp listening.cpp mcp.cpp
    mcp_rules.cpp stdio.cpp websocket.cpp
  PUBLIC qa_process
  PRIVATE Boost::headers)
# Beast is heavy, and stays on its own.
set_source_files_properties(http_frames.cpp websocket.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
