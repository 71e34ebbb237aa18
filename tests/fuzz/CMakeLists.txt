if(QA_LANES_SANITIZE MATCHES fuzzer)
  qa_add_internal_program(fuzz_parsers SOURCES parsers.cpp LINK qa_gates qa_mock_chat qa_parity qa_release qa_test_support qa_yaml)
  target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
endif()
