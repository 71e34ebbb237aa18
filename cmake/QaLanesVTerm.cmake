# libvterm comes with no CMake package. This defines VTerm::vterm if it is installed.
find_path(VTERM_INCLUDE_DIR vterm.h)
find_library(VTERM_LIBRARY vterm)
if(VTERM_INCLUDE_DIR AND VTERM_LIBRARY AND NOT TARGET VTerm::vterm)
  add_library(VTerm::vterm UNKNOWN IMPORTED)
  set_target_properties(VTerm::vterm PROPERTIES
    IMPORTED_LOCATION "${VTERM_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${VTERM_INCLUDE_DIR}")
endif()
