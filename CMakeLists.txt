cmake_minimum_required(VERSION 3.25)
project(QaLanes VERSION 0.1.0 DESCRIPTION "End-to-end tests of AI agent binaries" LANGUAGES CXX)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "QA Lanes supports Linux only.")
endif()

include(cmake/Dependencies.cmake)
include(cmake/ProjectTargets.cmake)
include(cmake/QaLanes.cmake)

# Inside another project, only what its lanes need is built.
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(base)
  add_subdirectory(mock)
  add_subdirectory(framework)
else()
  add_subdirectory(base EXCLUDE_FROM_ALL)
  add_subdirectory(mock EXCLUDE_FROM_ALL)
  add_subdirectory(framework EXCLUDE_FROM_ALL)
endif()
include(cmake/Product.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  include(cmake/Packages.cmake)
  enable_testing()
  block()
    set(QA_LANES_ALLOW_NOT_APPLICABLE ON) # They cover features that no one agent has all of.
    add_subdirectory(lanes)
  endblock()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
