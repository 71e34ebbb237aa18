qa_add_self_test(agent
  SOURCES actions_test.cpp capabilities_test.cpp known_defects_test.cpp target_test.cpp transcript_query_test.cpp
    transcript_test.cpp
  LINK qa_attempt SQLite::SQLite3)
_qa_compile_as_one(test_agent)

# Being opt-in keeps it out of the real run.
qa_add_lane(driven OPT_IN SOURCES specimen.cpp TARGET_PATH targets DEFAULT_TARGETS chatter printer)

qa_add_script_tests(fork_test.py turn_test.py TIMEOUT 600)
