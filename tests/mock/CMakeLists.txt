qa_add_self_test(mock SOURCES framing_test.cpp history_test.cpp reading_test.cpp rules_test.cpp served.cpp schemas_test.cpp steps_test.cpp LINK qa_mock)
qa_add_script_tests(bad_input_test.py cassette_test.py recording_test.py rules_test.py script_test.py serving_test.py)

add_dependencies(self_tests qa-mock)
add_test(NAME Mock.SatisfiesTheOfficialClients
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/clients/run" "$<TARGET_FILE:qa-mock>")
set_tests_properties(Mock.SatisfiesTheOfficialClients PROPERTIES LABELS self TIMEOUT 600)
