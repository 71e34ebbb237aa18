qa_add_lane(cost OPT_IN SOURCES daemon.cpp BUDGETS budgets.json)
