qa_add_self_test(attempt SOURCES record_test.cpp LINK qa_attempt)
