qa_add_self_test(matrix SOURCES matrix_test.cpp registry_settings_test.cpp LINK qa_release)

# Being opt-in keeps it out of the real run. Its main() lets each test bring a matrix of its own.
qa_add_lane(shipped OPT_IN OWN_MAIN SOURCES specimen.cpp MATRIX matrix.md DEFAULT_TARGETS pi)

qa_add_script_tests(release_test.py TIMEOUT 600)
