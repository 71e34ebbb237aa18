# CPack runs this on the staged files. It gives the tar.gz the shared libraries that the programs
# load, but for the C and C++ runtimes, and the notices of all that is bundled or compiled in.
cmake_minimum_required(VERSION 3.25)
if(NOT CPACK_GENERATOR STREQUAL "TGZ")
  return()
endif()

set(prefix "${CPACK_TEMPORARY_DIRECTORY}")
set(notices "${prefix}/share/doc/qa-lanes/third-party")

list(TRANSFORM CPACK_QA_LANES_PROGRAMS PREPEND "${prefix}/bin/" OUTPUT_VARIABLE programs)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|gcc_s|m|pthread|resolv|rt|stdc\\+\\+)\\.so")

set(packages ${CPACK_QA_LANES_COMPILED_IN})
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" file)
  file(COPY_FILE "${file}" "${prefix}/lib/qa-lanes/${name}")
  # dpkg may know a file of /usr/lib by its name in /lib.
  string(REGEX REPLACE "^/usr/" "*/" pattern "${file}")
  execute_process(COMMAND dpkg-query --search "${pattern}" OUTPUT_VARIABLE owner ERROR_QUIET)
  if(NOT owner MATCHES "^([^ :]+)")
    message(FATAL_ERROR "${file} is of no Debian package, so the tar.gz would lack its licence.")
  endif()
  list(APPEND packages ${CMAKE_MATCH_1})
endforeach()

list(REMOVE_DUPLICATES packages)
file(MAKE_DIRECTORY "${notices}")
foreach(package IN LISTS packages)
  file(COPY_FILE "/usr/share/doc/${package}/copyright" "${notices}/${package}.copyright")
endforeach()
file(COPY /usr/share/common-licenses DESTINATION "${notices}")

execute_process(COMMAND dpkg-query --show [[--showformat=| [${Package}](${Package}.copyright) | `${source:Package}=${source:Version}` |\n]]
  ${packages} OUTPUT_VARIABLE rows COMMAND_ERROR_IS_FATAL ANY)
cmake_host_system_information(RESULT system QUERY DISTRIB_PRETTY_NAME)
file(WRITE "${notices}/README.md" "# Third-party software

The shared libraries in `lib/qa-lanes` are unchanged files of ${system}, and you may replace them with your own builds.
The packages whose names end in `-dev` are compiled in. Each name leads to its notice, and
[`common-licenses`](common-licenses) has the texts that the notices refer to. On that system, `apt-get source` fetches each source.

| Package | Source |
|---|---|
${rows}")
