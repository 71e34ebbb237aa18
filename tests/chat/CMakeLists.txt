qa_add_self_test(chat SOURCES bus_test.cpp telegram_test.cpp LINK qa_mock_chat)
_qa_compile_as_one(test_chat)
qa_add_script_tests(routes_test.py)
