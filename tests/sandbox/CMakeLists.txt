qa_add_self_test(sandbox SOURCES lease_test.cpp sandbox_test.cpp LINK qa_sandbox)
qa_add_self_test(credentials SOURCES credentials_test.cpp LINK qa_process)
qa_add_script_tests(credentials_test.py)
