add_library(qa_test_support STATIC support/scratch.cpp)
target_include_directories(qa_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
set_source_files_properties(support/scratch.cpp PROPERTIES COMPILE_DEFINITIONS
  "QA_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";QA_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")

add_custom_target(self_tests)

# One folder for each room.
file(GLOB suites CONFIGURE_DEPENDS "*/CMakeLists.txt")
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
