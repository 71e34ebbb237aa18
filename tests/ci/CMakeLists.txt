qa_add_script_tests(sharding_test.py workflow_test.py TIMEOUT 600)
