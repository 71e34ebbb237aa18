qa_add_room(release
  SOURCES host_window.cpp install.cpp matrix.cpp matrix_lines.cpp npm_sandbox.cpp packing.cpp
    registry_settings.cpp rows.cpp shared_step.cpp
  PUBLIC qa_scenario
  PRIVATE CMark::gfm)
