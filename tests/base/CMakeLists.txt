qa_add_self_test(base
  SOURCES config_formats_test.cpp credential_files_test.cpp files_test.cpp json_test.cpp line_endings_test.cpp
    password_syntax_test.cpp pattern_test.cpp redactor_test.cpp settings_test.cpp text_test.cpp
  LINK qa_base)
_qa_compile_as_one(test_base)
