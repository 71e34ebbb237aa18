qa_add_self_test(budgets SOURCES budgets_test.cpp LINK qa_budgets)

qa_add_internal_program(cost_ballast SOURCES ballast.cpp)

# Being opt-in keeps it out of the real run. bench/cost runs its timed scenarios.
qa_add_lane(metered OPT_IN SOURCES specimen.cpp BUDGETS budgets.json
  TARGET_PATH ../scenario/targets DEFAULT_TARGETS stand-in)
add_dependencies(lane_metered cost_ballast)

qa_add_script_tests(measure_test.py)
