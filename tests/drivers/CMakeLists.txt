qa_add_self_test(drivers SOURCES acp_test.cpp claude_test.cpp codex_test.cpp command_test.cpp pi_test.cpp
  LINK qa_drivers)
_qa_compile_as_one(test_drivers)
