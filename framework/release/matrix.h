// The release matrix: a Markdown table whose rows are what a release lane must witness.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace qa {

struct MatrixRow {
  std::string id;
  int line = 0;
  std::vector<std::string> cells;  // As plain text, one for each column.
};

struct Matrix {
  std::vector<std::string> columns;
  std::vector<MatrixRow> rows;
};

// The rows of each table that has the matrix's columns. Throws InputError, naming the file and
// line, also for what looks like a row and is in no such table.
Matrix ReadMatrix(const std::filesystem::path& file);

// What two spellings of an id or a column's name have in common.
std::string MatrixKey(const std::string& text);

}  // namespace qa
