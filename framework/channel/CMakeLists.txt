qa_add_room(channel SOURCES gateway.cpp PUBLIC qa_host qa_mock_chat)
