qa_add_room(host SOURCES daemon.cpp server.cpp PUBLIC qa_agent)
