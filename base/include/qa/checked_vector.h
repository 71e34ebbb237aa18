// A std::vector for lists whose length the agent decides. front(), back() and operator[] throw
// std::out_of_range where a std::vector has undefined behaviour, so that a scenario which expects
// an element that never came ends with a finding, and does not crash its lane.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace qa {

namespace internal {
[[noreturn]] void ThrowMissingElement(const char* accessor, std::size_t index, std::size_t size);
}

template <typename Element>
class CheckedVector : public std::vector<Element> {
  using Base = std::vector<Element>;

 public:
  using Base::Base;
  CheckedVector() = default;
  CheckedVector(Base elements) : Base(std::move(elements)) {}

  Element& operator[](std::size_t index) { return this->data()[check_index("operator[]", index)]; }
  const Element& operator[](std::size_t index) const {
    return this->data()[check_index("operator[]", index)];
  }
  Element& front() { return this->data()[check_index("front()", 0)]; }
  const Element& front() const { return this->data()[check_index("front()", 0)]; }
  Element& back() { return this->data()[check_index("back()", get_last_index())]; }
  const Element& back() const { return this->data()[check_index("back()", get_last_index())]; }

 private:
  std::size_t get_last_index() const { return this->empty() ? 0 : this->size() - 1; }

  std::size_t check_index(const char* accessor, std::size_t index) const {
    if (index >= this->size()) internal::ThrowMissingElement(accessor, index, this->size());
    return index;
  }
};

}  // namespace qa
