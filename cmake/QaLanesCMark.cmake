# cmark-gfm comes with no CMake package. This defines CMark::gfm if it is installed.
find_path(CMARK_GFM_INCLUDE_DIR cmark-gfm-core-extensions.h)
find_library(CMARK_GFM_LIBRARY cmark-gfm)
find_library(CMARK_GFM_EXTENSIONS_LIBRARY cmark-gfm-extensions)
if(CMARK_GFM_INCLUDE_DIR AND CMARK_GFM_LIBRARY AND CMARK_GFM_EXTENSIONS_LIBRARY AND NOT TARGET CMark::gfm)
  add_library(CMark::gfm UNKNOWN IMPORTED)
  set_target_properties(CMark::gfm PROPERTIES
    IMPORTED_LOCATION "${CMARK_GFM_EXTENSIONS_LIBRARY}" INTERFACE_LINK_LIBRARIES "${CMARK_GFM_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${CMARK_GFM_INCLUDE_DIR}")
endif()
