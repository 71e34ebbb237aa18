# A scenario that live_test.py records and replays. Being opt-in keeps it out of the real run.
qa_add_lane(taped OPT_IN SOURCES specimen.cpp LINK QaLanes::live DEFAULT_TARGETS pi)

qa_add_script_tests(live_test.py)
