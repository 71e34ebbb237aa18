qa_add_room(live SOURCES attach.cpp real_model.cpp PUBLIC qa_scenario PRIVATE qa_mock_files)
