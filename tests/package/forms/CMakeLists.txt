# An outside project with a GoogleTest of its own, and each form of qa_add_lane().
cmake_minimum_required(VERSION 3.25)
project(Forms LANGUAGES CXX)
enable_testing()

add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL SYSTEM)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)
find_package(QaLanes REQUIRED)

add_library(scenarios OBJECT scenarios.cpp)
target_link_libraries(scenarios PUBLIC QaLanes::framework)

add_executable(old_suite own_main.cpp)
target_link_libraries(old_suite GTest::gtest scenarios)
qa_add_lane(existing TARGET old_suite)

qa_add_lane(own SOURCES own_main.cpp OWN_MAIN LINK scenarios)
qa_add_lane(optional SOURCES $<TARGET_OBJECTS:scenarios> OPT_IN)
qa_add_core_lanes(LANES task TARGET_PATH "my targets" DEFAULT_TARGETS my-fork)

set(QA_LANES_UNTESTED_AS_SKIPPED ON)
qa_add_lane(lenient SOURCES $<TARGET_OBJECTS:scenarios>)
