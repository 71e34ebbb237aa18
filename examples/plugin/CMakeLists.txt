cmake_minimum_required(VERSION 3.25)
project(ExamplePlugin LANGUAGES CXX)
enable_testing()

# Keep one of these two ways in your own project.
set(QA_LANES_GIT_URL "" CACHE STRING "Fetch QA Lanes from this repository; if empty, use the installed one")
set(QA_LANES_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")
if(QA_LANES_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(QaLanes GIT_REPOSITORY "${QA_LANES_GIT_URL}" GIT_TAG "${QA_LANES_GIT_TAG}")
  FetchContent_MakeAvailable(QaLanes)
else()
  find_package(QaLanes 0.1 REQUIRED)
endif()

qa_add_lane(plugin SOURCES scenarios/env_guard.cpp scenarios/glossary.cpp SCENARIOS scenarios)
target_compile_definitions(lane_plugin PRIVATE "PLUGIN_DIR=\"${PROJECT_SOURCE_DIR}\"")
