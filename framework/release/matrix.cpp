#include "release/matrix.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>
#include <fmt/ranges.h>

#include "base/files.h"
#include "release/matrix_lines.h"

namespace qa {
namespace {

constexpr std::size_t kLargestMatrix = std::size_t{1} << 20;
constexpr std::array kRequiredColumns = {"row id",      "feature",        "modality",
                                         "entry point", "pass criterion", "witness"};

using Document = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

Document ParseMarkdown(const std::string& text) {
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(
      cmark_parser_new(CMARK_OPT_VALIDATE_UTF8), cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser.get(), text.data(), text.size());
  return {cmark_parser_finish(parser.get()), cmark_node_free};
}

std::vector<cmark_node*> NodesBelow(cmark_node* root) {
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root),
                                                                     cmark_iter_free);
  std::vector<cmark_node*> nodes;
  for (auto event = cmark_iter_next(walk.get()); event != CMARK_EVENT_DONE;
       event = cmark_iter_next(walk.get())) {
    if (event == CMARK_EVENT_ENTER) nodes.push_back(cmark_iter_get_node(walk.get()));
  }
  return nodes;
}

std::string PlainText(cmark_node* root) {
  std::string text;
  for (cmark_node* node : NodesBelow(root)) {
    if (const char* literal = cmark_node_get_literal(node)) text += literal;
  }
  return text;
}

std::vector<std::string> CellsOf(cmark_node* row) {
  std::vector<std::string> cells;
  for (cmark_node* cell = cmark_node_first_child(row); cell != nullptr;
       cell = cmark_node_next(cell)) {
    cells.push_back(PlainText(cell));
  }
  return cells;
}

std::size_t ColumnOf(const std::vector<std::string>& columns, const std::string& name) {
  return std::ranges::find(columns, MatrixKey(name), MatrixKey) - columns.begin();
}

int LineOf(cmark_node* node) { return cmark_node_get_start_line(node); }

class MatrixReader {
 public:
  MatrixReader(std::string file, const std::string& text) : file_(std::move(file)), source_(text) {}

  void read(cmark_node* node) {
    int length = 0;
    int offset = 0;
    char fence = 0;
    if (std::string_view(cmark_node_get_type_string(node)) == "table") {
      read_table(node);
    } else if (cmark_node_get_fenced(node, &length, &offset, &fence) != 0) {
      source_.pass_over_example(LineOf(node), cmark_node_get_end_line(node),
                                std::string(length, fence));
    }
  }

  Matrix finish() {
    if (const int line = source_.first_stray_row(); line != 0) {
      refuse(
          line,
          "this looks like a row, but is in no table of the matrix. A blank line, a comment, a "
          "heading or indentation ends a table, and a new one needs a header, and below it a line "
          "of dashes with as many cells. Put an example between ``` lines");
    }
    if (matrix_.rows.empty()) {
      throw InputError(fmt::format("{}: it has no table with rows and the columns {}", file_,
                                   fmt::join(kRequiredColumns, ", ")));
    }
    for (MatrixRow& row : matrix_.rows) row.cells.resize(matrix_.columns.size());
    return std::move(matrix_);
  }

 private:
  // Whether the header of a table is really a row, or blank, and goes on with the matrix above.
  bool continues_matrix(const std::vector<std::string>& header) const {
    if (matrix_.rows.empty() || header.size() != matrix_.columns.size()) return false;
    const std::string& id = header[ColumnOf(matrix_.columns, "row id")];
    if (id.empty() || id.find_first_of("-_0123456789") != std::string::npos) return true;
    return std::ranges::any_of(matrix_.rows, [&](const MatrixRow& row) {
      const auto differ = std::not_equal_to<>();  // So this looks for a cell that is the same.
      return std::ranges::mismatch(row.cells, header, differ).in1 != row.cells.end();
    });
  }

  // A table may be about something else, or be a part of the matrix with a mistake in its header.
  bool is_meant_as_matrix(const std::vector<std::string>& header, std::size_t lacking) const {
    const std::size_t present = kRequiredColumns.size() - lacking;
    const bool has_ids = ColumnOf(header, "row id") < header.size();
    const bool is_wide = header.size() >= kRequiredColumns.size();
    return present + (has_ids ? 1 : 0) + (is_wide ? 2 : 0) >= 4 || continues_matrix(header);
  }

  void read_table(cmark_node* table) {
    cmark_node* row = cmark_node_first_child(table);
    const std::vector<std::string> columns = CellsOf(row);
    row = cmark_node_next(row);
    // The parser lets a table begin where the paragraph right above it does.
    const int header = row != nullptr ? LineOf(row) - 2 : source_.header_from(LineOf(table));
    source_.pass_over(header);
    std::vector<std::string> lacking(kRequiredColumns.begin(), kRequiredColumns.end());
    std::erase_if(lacking,
                  [&](const auto& name) { return ColumnOf(columns, name) < columns.size(); });
    if (!is_meant_as_matrix(columns, lacking.size())) {
      for (; row != nullptr; row = cmark_node_next(row)) {
        if (source_.cells_on(LineOf(row)) < std::max(columns.size() + 1, kRequiredColumns.size()))
          source_.pass_over(LineOf(row));
      }
      return;
    }
    if (!lacking.empty())
      refuse(header, fmt::format("the table lacks the column {}", fmt::join(lacking, ", ")));
    for (const std::string& name : columns) {
      if (ColumnOf(matrix_.columns, name) == matrix_.columns.size())
        matrix_.columns.push_back(name);
    }
    for (; row != nullptr; row = cmark_node_next(row)) add(row, columns);
  }

  void add(cmark_node* node, const std::vector<std::string>& columns) {
    const std::vector<std::string> cells = CellsOf(node);
    MatrixRow row = {cells.at(ColumnOf(columns, "row id")), cmark_node_get_start_line(node),
                     std::vector<std::string>(matrix_.columns.size())};
    // The parser drops the cells that are too many.
    if (source_.cells_on(row.line) >= columns.size() + kRequiredColumns.size())
      refuse(row.line, "the line holds two rows");
    source_.pass_over(row.line);
    if (MatrixKey(row.id).empty()) refuse(row.line, "the row has no id");
    if (const auto [first, added] = lines_.emplace(MatrixKey(row.id), row.line); !added) {
      refuse(row.line, fmt::format("the row id {} is on line {} too", Dump(row.id), first->second));
    }
    for (std::size_t index = 0; index < columns.size(); ++index) {
      row.cells.at(ColumnOf(matrix_.columns, columns[index])) = cells.at(index);
    }
    matrix_.rows.push_back(std::move(row));
  }

  [[noreturn]] void refuse(int line, const std::string& cause) const {
    throw InputError(fmt::format("{}:{}: {}", file_, line, cause));
  }

  std::string file_;
  MatrixLines source_;
  Matrix matrix_;
  std::map<std::string, int> lines_;
};

}  // namespace

std::string MatrixKey(const std::string& text) {
  std::string key;
  for (const unsigned char letter : text) {
    if (std::isspace(letter) == 0 && letter != '-' && letter != '_')
      key += static_cast<char>(std::tolower(letter));
  }
  for (std::size_t at = key.find("\u00a0"); at != std::string::npos; at = key.find("\u00a0"))
    key.erase(at, 2);
  return key;
}

Matrix ReadMatrix(const std::filesystem::path& file) {
  const std::string text = ReadTextFile(file, kLargestMatrix);
  if (text.find('\0') != std::string::npos)
    throw InputError(file.string() + ": it is UTF-16 or binary; save it as UTF-8");
  const Document document = ParseMarkdown(text);
  MatrixReader reader(file, text);
  for (cmark_node* node : NodesBelow(document.get())) reader.read(node);
  return reader.finish();
}

}  // namespace qa
