#include "dialect/codec.h"

namespace qa::mock {

void EventStream::add(std::string_view name, std::string_view data) {
  if (framing_ == Framing::kJsonArray) {
    bytes_.append(bytes_.empty() ? "[" : ",\r\n").append(data);
    return;
  }
  if (!name.empty()) bytes_.append("event: ").append(name).append("\n");
  bytes_.append("data: ").append(data).append("\n\n");
}

void EventStream::add_content(std::string_view name, std::string_view data) {
  if (content_bounds_.empty()) content_bounds_.push_back(bytes_.size());
  add(name, data);
  content_bounds_.push_back(bytes_.size());
}

void EventStream::close() {
  if (framing_ == Framing::kJsonArray) bytes_ += ']';
}

std::size_t EventStream::count() const {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = bytes_.find("\n\n", at)) != std::string::npos; at += 2) ++count;
  return count;
}

std::size_t EventStream::half() const {
  return content_bounds_.empty() ? 0 : content_bounds_[(content_bounds_.size() - 1) / 2];
}

}  // namespace qa::mock
