find_package(pugixml CONFIG REQUIRED)

qa_add_room(terminal
  SOURCES asciicast.cpp emulator.cpp keys.cpp live_screen.cpp picture.cpp screen.cpp screenshots.cpp
    terminal.cpp tui.cpp
  PUBLIC qa_scenario
  PRIVATE Boost::headers pugixml::pugixml VTerm::vterm)
