# Benchmarks are built by name or by `cmake --build build --target benchmarks`, and run by hand.
add_custom_target(benchmarks)

qa_add_internal_program(bench_verdict SOURCES verdict.cpp LINK qa_evidence qa_test_support)
add_dependencies(bench_verdict qa-lanes)
add_dependencies(benchmarks bench_verdict)

qa_add_lane(overhead OPT_IN SOURCES overhead_lane.cpp DEFAULT_TARGETS codex)
qa_add_internal_program(bench_overhead SOURCES overhead.cpp LINK qa_evidence qa_test_support)
add_dependencies(bench_overhead lane_overhead)
add_dependencies(benchmarks bench_overhead)
