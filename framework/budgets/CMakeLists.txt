qa_add_room(budgets SOURCES budgets.cpp PUBLIC qa_evidence)
qa_embed_schema(qa_budgets budgets kBudgetsSchema)
