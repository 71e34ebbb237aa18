find_package(pugixml CONFIG REQUIRED)

qa_add_self_test(terminal SOURCES emulator_test.cpp evidence_test.cpp LINK qa_terminal pugixml::pugixml)

# Scenarios on shell scripts, which terminal_test.py runs. Being opt-in keeps them out of the real run.
qa_add_lane(keyboard OPT_IN
  SOURCES specimens.cpp
  LINK QaLanes::terminal
  TARGET_PATH targets
  DEFAULT_TARGETS prompter)
_qa_compile_as_one(test_terminal)

qa_add_script_tests(terminal_test.py)
