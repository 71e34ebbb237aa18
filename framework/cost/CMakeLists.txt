qa_add_room(cost SOURCES footprint.cpp measure.cpp round.cpp PUBLIC qa_scenario PRIVATE qa_budgets qa_parity)
