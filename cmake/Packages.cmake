# `cpack --preset default` makes a tar.gz and a deb of what Install.cmake installs.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME qa-lanes)
set(CPACK_PACKAGE_VENDOR "QA Lanes")
set(CPACK_PACKAGE_CONTACT "QA Lanes")
set(CPACK_PACKAGE_DESCRIPTION "A plugin for GoogleTest and CTest that runs real agents in a sandbox,
against a scripted model, and keeps evidence of what it witnessed.")
set(CPACK_PACKAGE_FILE_NAME "qa-lanes-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/packages/lanes)
file(STRINGS scripts/packages/lanes development_packages REGEX "^[^#]+-dev$")
set(header_only "boost|cli11|toml|valijson")

set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/BundleLibraries.cmake")
set(CPACK_QA_LANES_PROGRAMS ${QA_LANES_PROGRAMS})
set(CPACK_QA_LANES_COMPILED_IN ${development_packages})
list(FILTER CPACK_QA_LANES_COMPILED_IN INCLUDE REGEX "${header_only}|gmock|gtest|nlohmann")

# The deb depends only on what the programs load. A lane in C++ needs what it suggests.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, nodejs, npm")
list(FILTER development_packages EXCLUDE REGEX "${header_only}")
list(PREPEND development_packages "cmake (>= 3.25)" "g++ (>= 4:12) | c++-compiler" "make | ninja-build")
list(JOIN development_packages ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

include(CPack)
