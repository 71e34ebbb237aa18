# `cmake --install`. The layout is fixed, since the programs find the other parts from their own
# place (see Installation in framework/target/catalog.h).
include(CMakePackageConfigHelpers)

set(config_folder lib/cmake/QaLanes)

# Boost's headers are compiled in, so a user needs no Boost. Sets <out> to the other packages whose
# targets the library links.
function(_qa_prepare_link_interface library out)
  get_property(links TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
  list(REMOVE_ITEM links "$<LINK_ONLY:Boost::headers>")
  set_property(TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES ${links})
  string(REGEX MATCHALL "[A-Za-z0-9_-]+::" packages "${links}")
  list(TRANSFORM packages REPLACE "::" "")
  set(${out} ${packages} PARENT_SCOPE)
endfunction()

set(room_packages "")
foreach(library IN LISTS QA_LANES_LIBRARIES)
  _qa_prepare_link_interface(${library} packages)
  list(APPEND room_packages ${packages})
endforeach()
list(REMOVE_DUPLICATES room_packages)
list(REMOVE_ITEM room_packages QaLanes Threads OpenSSL fmt nlohmann_json GTest CMark VTerm re2 SQLite yaml-cpp)

# Nothing installed names the source or build folder, except in a Debug build, for the debugger.
set(prefix_map "-ffile-prefix-map=${PROJECT_SOURCE_DIR}=qa-lanes" "-ffile-prefix-map=${PROJECT_BINARY_DIR}=build")
set_property(TARGET ${QA_LANES_LIBRARIES} ${QA_LANES_PROGRAMS} APPEND PROPERTY COMPILE_OPTIONS
  "$<$<NOT:$<CONFIG:Debug>>:${prefix_map}>")
# The programs look for shared libraries where the tar.gz has them, and then where they were linked
# from, such as a conda environment. The old kind of run path serves those libraries' own needs too.
set_target_properties(${QA_LANES_PROGRAMS} PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/qa-lanes" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
set_property(TARGET ${QA_LANES_PROGRAMS} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

install(TARGETS ${QA_LANES_LIBRARIES} ${QA_LANES_PROGRAMS} EXPORT QaLanes
  RUNTIME DESTINATION bin ARCHIVE DESTINATION lib/qa-lanes INCLUDES DESTINATION include)
install(PROGRAMS scripts/install-agents DESTINATION bin RENAME qa-install-agents)
file(GLOB headers base/include/qa mock/include/qa framework/*/include/qa)
install(DIRECTORY ${headers} DESTINATION include)

_qa_core_lanes_in("${PROJECT_SOURCE_DIR}/lanes" core_lanes)
list(TRANSFORM core_lanes PREPEND lanes/)
install(DIRECTORY ${core_lanes} DESTINATION share/qa-lanes/lanes USE_SOURCE_PERMISSIONS)
install(DIRECTORY schemas targets DESTINATION share/qa-lanes USE_SOURCE_PERMISSIONS
  PATTERN node_modules EXCLUDE)

# The manual's links are those of the checkout, so its folder has that layout. What is installed
# elsewhere is a symbolic link there.
set(manual share/doc/qa-lanes)
set(links "${PROJECT_BINARY_DIR}/manual-links")
file(REMOVE_RECURSE "${links}")
file(GLOB header_folders RELATIVE "${PROJECT_SOURCE_DIR}" base/include mock/include framework/*/include)
foreach(folder IN ITEMS schemas targets ${header_folders})
  cmake_path(GET folder PARENT_PATH parent)
  set(goal share/qa-lanes/${folder})
  if(folder IN_LIST header_folders)
    set(goal include)
  endif()
  cmake_path(RELATIVE_PATH goal BASE_DIRECTORY ${manual}/${parent})
  file(MAKE_DIRECTORY "${links}/${parent}")
  file(CREATE_LINK ${goal} "${links}/${folder}" SYMBOLIC)
endforeach()
install(DIRECTORY docs examples lanes "${links}/" DESTINATION ${manual} USE_SOURCE_PERMISSIONS
  PATTERN node_modules EXCLUDE PATTERN build EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION ${manual})
install(FILES scripts/packages/lanes DESTINATION ${manual}/scripts/packages)
install(FILES .github/workflows/lanes.yml DESTINATION ${manual}/.github/workflows)

install(EXPORT QaLanes NAMESPACE QaLanes:: FILE QaLanesTargets.cmake DESTINATION ${config_folder})
configure_package_config_file(cmake/Config.cmake.in package/QaLanesConfig.cmake
  INSTALL_DESTINATION ${config_folder} NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/QaLanesConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY cmake/ "${PROJECT_BINARY_DIR}/package/" DESTINATION ${config_folder}
  FILES_MATCHING PATTERN "QaLanes*.cmake")
