find_package(LibArchive REQUIRED)

qa_add_room(gates
  SOURCES absent.cpp artifact.cpp dependencies.cpp environment.cpp lock_files.cpp
    manifest.cpp origin.cpp receipt.cpp
  PUBLIC qa_evidence
  PRIVATE qa_process LibArchive::LibArchive ${QA_LANES_YAML_CPP})
add_library(QaLanes::gates ALIAS qa_gates)
