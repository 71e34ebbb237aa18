// What a terminal shows at one moment. A value. Rows and columns count from 0.
//
//   const Screen screen = terminal.wait_for("error");
//   QA_WITNESS("it stands out", screen.cells_of("error"), Each(Field(&Cell::bold, true)));
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "qa/mock/json.h"

namespace qa {

struct Cell {
  std::string text = " ";  // One character with its combining marks.
  int width = 1;           // 2 for a wide character; the cell that it covers has 0, and no text.
  // "#rrggbb", or empty for the terminal's default.
  std::string foreground;
  std::string background;
  bool bold = false;
  bool italic = false;
  bool underline = false;
  bool strike = false;
  bool reverse = false;

  bool operator==(const Cell&) const = default;
};
void to_json(Json& json, const Cell& cell);

struct Position {
  int row = 0;
  int column = 0;

  bool operator==(const Position&) const = default;
};
void to_json(Json& json, const Position& position);

struct Screen {
  std::vector<std::vector<Cell>> rows;
  std::string title;
  std::optional<Position> cursor;  // Empty while it is hidden.

  // One for each row, without trailing blanks.
  std::vector<std::string> lines() const;
  // The lines, each ended by a newline, without the empty ones at the bottom.
  std::string text() const;
  // Where `text` first stands, within one row.
  std::optional<Position> find(std::string_view text) const;
  // The characters that show it there, without covered cells. Empty if it is not on the screen.
  std::vector<Cell> cells_of(std::string_view text) const;
};

}  // namespace qa
