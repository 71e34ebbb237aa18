qa_add_script_tests(installer_test.py lanes_test.py lint_test.py support_test.py targets_test.py)
