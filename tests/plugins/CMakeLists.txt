qa_add_self_test(plugins SOURCES parts_test.cpp snapshot_text_test.cpp LINK qa_runner qa_compare)

# Being opt-in keeps it out of the real run.
qa_add_lane(loaded OPT_IN SOURCES specimen.cpp SCENARIOS scenarios/hooks.qa.yaml DEFAULT_TARGETS codex)

qa_add_script_tests(crash_test.py loading_test.py snapshot_test.py try_test.py TIMEOUT 900)
qa_add_script_tests(vendors_test.py TIMEOUT 900 PROCESSORS 2)
