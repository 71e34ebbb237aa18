qa_add_script_tests(import_test.py)
