qa_add_internal_program(process_stand_in SOURCES stand_in.cpp LINK qa_process)
qa_add_self_test(process
  SOURCES cleanup_test.cpp confinement_test.cpp copy_test.cpp fixture.cpp isolation_test.cpp process_test.cpp view_test.cpp
  LINK qa_process
  DEPENDS process_stand_in qa-keeper)
