# One program for the two small rooms that all others stand on.
qa_add_self_test(foundations
  SOURCES ../wait/remote_test.cpp ../wait/waiter_test.cpp
    repeats_test.cpp result_test.cpp run_test.cpp timeline_test.cpp
  LINK qa_wait)
