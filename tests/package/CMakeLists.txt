qa_add_script_tests(install_test.py configure_test.py tarball_test.py)
# These compile outside projects.
qa_add_script_tests(example_test.py lane_forms_test.py TIMEOUT 3000 PROCESSORS 2)
