#include "qa/screen.h"

#include "terminal/row_text.h"

namespace qa {

void to_json(Json& json, const Cell& cell) {
  json = {{"text", cell.text}, {"width", cell.width}};
  if (!cell.foreground.empty()) json["foreground"] = cell.foreground;
  if (!cell.background.empty()) json["background"] = cell.background;
  for (const auto& [name, is_set] : {std::pair("bold", cell.bold),
                                     {"italic", cell.italic},
                                     {"underline", cell.underline},
                                     {"strike", cell.strike},
                                     {"reverse", cell.reverse}}) {
    if (is_set) json[name] = true;
  }
}

void to_json(Json& json, const Position& position) {
  json = {{"row", position.row}, {"column", position.column}};
}

std::vector<std::string> Screen::lines() const {
  std::vector<std::string> all;
  all.reserve(rows.size());
  for (const std::vector<Cell>& row : rows) all.push_back(LineOf(row));
  return all;
}

std::string Screen::text() const {
  std::string all;
  for (const std::string& line : lines()) all += line + '\n';
  all.erase(all.find_last_not_of('\n') + 1);
  return all.empty() ? all : all + '\n';
}

std::optional<Position> Screen::find(std::string_view text) const {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::size_t offset = TextOf(rows[row]).find(text);
    if (offset == std::string::npos) continue;
    for (std::size_t column = 0; column < rows[row].size(); ++column) {
      const std::size_t size = rows[row][column].text.size();
      if (offset < size) return Position{static_cast<int>(row), static_cast<int>(column)};
      offset -= size;
    }
  }
  return std::nullopt;
}

std::vector<Cell> Screen::cells_of(std::string_view text) const {
  const std::optional<Position> start = find(text);
  if (!start) return {};
  std::vector<Cell> cells;
  const std::vector<Cell>& row = rows[start->row];
  std::size_t bytes = 0;
  for (auto cell = row.begin() + start->column; cell != row.end() && bytes < text.size(); ++cell) {
    if (cell->width > 0) cells.push_back(*cell);
    bytes += cell->text.size();
  }
  return cells;
}

}  // namespace qa
