qa_add_self_test(differences SOURCES differences_test.cpp LINK qa_parity)

# Being opt-in keeps it out of the real run. Its main() lets each test bring an allow-list.
qa_add_lane(proxied OPT_IN OWN_MAIN SOURCES specimen.cpp LINK QaLanes::parity DEFAULT_TARGETS codex)

qa_add_script_tests(proxy_test.py)
