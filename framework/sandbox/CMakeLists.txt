qa_add_room(sandbox
  SOURCES copy.cpp credential_filter.cpp credential_scanner.cpp git_copy.cpp git_index.cpp lease.cpp
    own_evidence.cpp root.cpp sandbox.cpp snapshot.cpp
  PUBLIC qa_wait)
