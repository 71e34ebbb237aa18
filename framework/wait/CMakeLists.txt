qa_add_room(wait SOURCES debugger.cpp held_time.cpp path_watch.cpp remote.cpp waiter.cpp PUBLIC qa_evidence)
