qa_add_self_test(gates
  SOURCES absent_test.cpp dependencies_test.cpp environment_test.cpp manifest_test.cpp
  LINK qa_gates qa_process
  DEPENDS qa-lanes)
_qa_compile_as_one(test_gates)
