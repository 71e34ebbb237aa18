qa_add_script_tests(doctor_test.py evidence_test.py list_test.py)
