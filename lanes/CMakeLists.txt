# `cmake --build build --target lanes` builds what the lanes need, and no more.
add_custom_target(lanes)

file(GLOB lane_lists CONFIGURE_DEPENDS "*/CMakeLists.txt")
foreach(lane_list IN LISTS lane_lists)
  cmake_path(GET lane_list PARENT_PATH folder)
  cmake_path(GET folder FILENAME lane)
  add_subdirectory(${lane})
  _qa_compile_as_one(lane_${lane})
  add_dependencies(lanes lane_${lane})
endforeach()
