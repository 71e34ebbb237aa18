qa_add_script_tests(manual_test.py snippets_test.py)
