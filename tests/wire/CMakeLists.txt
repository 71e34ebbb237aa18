qa_add_internal_program(wire_server SOURCES server.cpp LINK qa_base Boost::headers Threads::Threads)
qa_add_internal_program(wire_mcp_server SOURCES mcp_server.cpp LINK qa_base)
qa_add_self_test(wire
  SOURCES client_test.cpp line_splitter_test.cpp matchers_test.cpp mcp_test.cpp
  LINK qa_wire
  DEPENDS qa-keeper wire_mcp_server wire_server)
_qa_compile_as_one(test_wire)
# For qa/matchers.h, which needs no library.
target_include_directories(test_wire PRIVATE "${PROJECT_SOURCE_DIR}/framework/scenario/include")
