# Being opt-in keeps it out of the real run.
qa_add_lane(vendors OPT_IN SOURCES specimen.cpp DEFAULT_TARGETS claude)

qa_add_script_tests(vendors_test.py TIMEOUT 900)
