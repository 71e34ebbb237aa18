#include "terminal/picture.h"

#include <sstream>

#include <pugixml.hpp>

namespace qa {
namespace {

// In pixels. A monospace font is about 0.6 times as wide as its size.
constexpr int kFontSize = 15;
constexpr int kCellWidth = 9;
constexpr int kCellHeight = 18;
constexpr int kBaseline = 14;
constexpr int kMargin = 10;
constexpr const char* kInk = "#d8dee9";
constexpr const char* kPaper = "#14181f";

// Neighbouring cells that are drawn as one.
struct Stretch {
  Position start;
  Cell cell;  // With the text and the width of them all.
};

bool LookAlike(Cell left, const Cell& right) {
  left.text = right.text;
  return left == right;
}

// Other glyphs may come from a font of another width, and would push their neighbours aside.
bool KeepInStep(const Cell& left, const Cell& right) {
  return (left.text.size() == 1 && right.text.size() == 1) || left.text == right.text;
}

std::vector<Stretch> StretchesOf(const Screen& screen) {
  std::vector<Stretch> stretches;
  Position at;
  for (const std::vector<Cell>& row : screen.rows) {
    const Cell* previous = nullptr;
    at.column = 0;
    for (const Cell& cell : row) {
      if (previous != nullptr && LookAlike(*previous, cell) && KeepInStep(*previous, cell)) {
        stretches.back().cell.text += cell.text;
        stretches.back().cell.width += cell.width;
      } else if (cell.width > 0) {
        stretches.push_back({at, cell});
      }
      previous = &cell;
      ++at.column;
    }
    ++at.row;
  }
  return stretches;
}

// The colours of the text and of what is behind it.
std::pair<std::string, std::string> ColoursOf(const Cell& cell) {
  std::pair colours(cell.foreground.empty() ? kInk : cell.foreground,
                    cell.background.empty() ? kPaper : cell.background);
  if (cell.reverse) std::swap(colours.first, colours.second);
  return colours;
}

pugi::xml_node AddAt(pugi::xml_node parent, const char* tag, Position at, int lowered_by = 0) {
  pugi::xml_node node = parent.append_child(tag);
  node.append_attribute("x") = kMargin + at.column * kCellWidth;
  node.append_attribute("y") = kMargin + at.row * kCellHeight + lowered_by;
  return node;
}

pugi::xml_node AddBox(pugi::xml_node parent, Position at, int cells, const std::string& colour) {
  pugi::xml_node box = AddAt(parent, "rect", at);
  box.append_attribute("width") = cells * kCellWidth;
  box.append_attribute("height") = kCellHeight;
  box.append_attribute("fill") = colour.c_str();
  return box;
}

void AddText(pugi::xml_node parent, const Stretch& stretch) {
  const Cell& cell = stretch.cell;
  const std::string lines =
      std::string(cell.underline ? "underline " : "") + (cell.strike ? "line-through" : "");
  if (lines.empty() && cell.text.find_first_not_of(' ') == std::string::npos) return;
  pugi::xml_node text = AddAt(parent, "text", stretch.start, kBaseline);
  text.append_attribute("textLength") = cell.width * kCellWidth;
  text.append_attribute("fill") = ColoursOf(cell).first.c_str();
  if (cell.bold) text.append_attribute("font-weight") = "bold";
  if (cell.italic) text.append_attribute("font-style") = "italic";
  if (!lines.empty()) text.append_attribute("text-decoration") = lines.c_str();
  text.append_attribute("xml:space") = "preserve";
  text.text() = cell.text.c_str();
}

}  // namespace

std::string Picture(const Screen& screen) {
  pugi::xml_document document;
  pugi::xml_node svg = document.append_child("svg");
  const std::size_t columns = screen.rows.empty() ? 0 : screen.rows.front().size();
  svg.append_attribute("xmlns") = "http://www.w3.org/2000/svg";
  svg.append_attribute("width") = static_cast<int>(columns) * kCellWidth + 2 * kMargin;
  svg.append_attribute("height") = static_cast<int>(screen.rows.size()) * kCellHeight + 2 * kMargin;
  svg.append_attribute("font-family") = "'DejaVu Sans Mono', Menlo, Consolas, monospace";
  svg.append_attribute("font-size") = kFontSize;
  svg.append_attribute("shape-rendering") = "crispEdges";
  pugi::xml_node paper = svg.append_child("rect");
  paper.append_attribute("width") = "100%";
  paper.append_attribute("height") = "100%";
  paper.append_attribute("fill") = kPaper;

  const std::vector<Stretch> stretches = StretchesOf(screen);
  for (const auto& [start, cell] : stretches) {
    const std::string behind = ColoursOf(cell).second;
    if (behind != kPaper) AddBox(svg, start, cell.width, behind);
  }
  if (screen.cursor) AddBox(svg, *screen.cursor, 1, kInk).append_attribute("opacity") = "0.5";
  for (const Stretch& stretch : stretches) AddText(svg, stretch);

  std::ostringstream out;
  document.save(out, "");
  return out.str();
}

}  // namespace qa
