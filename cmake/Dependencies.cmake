# Everything comes from the system: configuring and building download nothing.
find_package(Threads REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS filesystem OPTIONAL_COMPONENTS process)
find_package(fmt 9 CONFIG REQUIRED)
find_package(nlohmann_json 3.11 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
if(NOT TARGET GTest::gmock)
  find_package(GTest 1.12 CONFIG REQUIRED)
endif()
