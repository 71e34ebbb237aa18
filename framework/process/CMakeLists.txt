qa_add_room(process
  SOURCES access.cpp capture.cpp census.cpp channel.cpp isolation.cpp keeper_client.cpp needs.cpp pidfd.cpp
    process.cpp process_stat.cpp processes.cpp protected_files.cpp showing.cpp stream_ends.cpp streams.cpp teardown.cpp view.cpp
  PUBLIC qa_sandbox)

# Every scenario pays for each library that the keeper loads, so it compiles the few files that it
# shares with the rooms instead of linking those.
add_executable(qa-keeper
  keeper/children.cpp keeper/launch.cpp keeper/main.cpp keeper/mounts.cpp keeper/namespaces.cpp
  keeper/outside_paths.cpp keeper/server.cpp
  keeper/landlock/confinement.cpp keeper/landlock/file_guard.cpp keeper/landlock/network_guard.cpp
  keeper/landlock/path_rules.cpp keeper/landlock/process_guard.cpp keeper/landlock/ruleset.cpp
  keeper/landlock/seccomp_filter.cpp keeper/landlock/shared_entries.cpp keeper/landlock/socket_table.cpp
  keeper/landlock/syscall.cpp keeper/landlock/syscall_table.cpp
  channel.cpp pidfd.cpp process_stat.cpp ../../base/files.cpp ../sandbox/root.cpp)
target_compile_features(qa-keeper PRIVATE cxx_std_20)
target_include_directories(qa-keeper PRIVATE
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/base/include" "${PROJECT_SOURCE_DIR}/framework")
target_link_libraries(qa-keeper PRIVATE
  fmt::fmt Threads::Threads Boost::filesystem $<TARGET_NAME_IF_EXISTS:Boost::process>)
target_link_options(qa-keeper PRIVATE LINKER:--as-needed)
set_target_properties(qa-keeper PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
_qa_compile_as_one(qa-keeper)
set_source_files_properties(keeper/launch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(qa-tap tap/main.cpp channel.cpp ../../base/files.cpp)
target_compile_features(qa-tap PRIVATE cxx_std_20)
target_include_directories(qa-tap PRIVATE
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/base/include" "${PROJECT_SOURCE_DIR}/framework")
# It runs inside the sandbox, which shows no library of ours.
target_link_libraries(qa-tap PRIVATE fmt::fmt-header-only)
set_target_properties(qa-tap PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
_qa_compile_as_one(qa-tap)

add_dependencies(qa_process qa-keeper qa-tap)
