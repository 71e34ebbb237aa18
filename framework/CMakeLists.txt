# A room includes only the rooms before it; docs/architecture.md has the table.
add_subdirectory(src/evidence)
add_subdirectory(src/wait)
add_subdirectory(src/sandbox)
add_subdirectory(src/process)
add_subdirectory(src/wire)
add_subdirectory(src/agent)
add_subdirectory(src/scenario)
add_subdirectory(src/report)
add_subdirectory(src/gates)
add_subdirectory(src/cli)

add_executable(QaLanes::cli ALIAS qa-lanes)
add_executable(QaLanes::keeper ALIAS qa-keeper)

# The build folder has the layout of an installed package.
set_property(GLOBAL PROPERTY QA_LANES_PREFIX "${PROJECT_BINARY_DIR}")
set_target_properties(qa-lanes PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/bin" "${PROJECT_BINARY_DIR}/share/qa-lanes")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/targets" "${PROJECT_BINARY_DIR}/share/qa-lanes/targets" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/scripts/install-agents" "${PROJECT_BINARY_DIR}/bin/qa-install-agents" SYMBOLIC)
