// The bulk of the page's data: JSON values by number, each distinct part stored once, in compressed
// blocks that the browser opens only when it needs them. page/shelf.js reads it.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>

#include "qa/mock/json.h"

namespace qa::report {

class Shelf {
 public:
  // Returns the value's number.
  std::size_t add(const Json& value);
  // What it adds to the page, counting the open block as if it did not compress.
  std::size_t bytes() const { return elements_.size() + block_.size(); }
  // Compresses the open block.
  void close_block();
  // The <script> elements of the closed blocks.
  const std::string& elements() const { return elements_; }

 private:
  std::string text_of(const Json& value);
  void append(const Json& part, std::string& text);
  std::size_t keep(std::string text);

  std::unordered_map<std::string, std::size_t> numbers_;
  std::size_t first_in_block_ = 0;
  std::string block_;
  std::string elements_;
};

}  // namespace qa::report
