qa_add_script_tests(impostor_test.py TIMEOUT 1200)
