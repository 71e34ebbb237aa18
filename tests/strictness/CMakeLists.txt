# Plugins that a real provider would refuse, on the real pi. Being opt-in keeps them out of the real run.
qa_add_lane(strictness OPT_IN SOURCES specimen.cpp DEFAULT_TARGETS pi pi-direct)
target_compile_definitions(lane_strictness PRIVATE "PLUGIN_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}/plugins\"")

qa_add_script_tests(strictness_test.py)
