qa_add_script_tests(format_test.py negative_checks_test.py run_test.py starter_test.py)
