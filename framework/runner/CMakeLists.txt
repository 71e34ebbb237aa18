qa_add_room(runner
  SOURCES batch.cpp grid_text.cpp interrupt_signals.cpp mcp_trial.cpp sample_arguments.cpp workers.cpp
  PUBLIC qa_report qa_yaml)
