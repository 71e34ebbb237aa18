#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace qa::test {

// Sets a variable of the test process while this lives.
class CallerVariable {
 public:
  CallerVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  CallerVariable(const CallerVariable&) = delete;
  CallerVariable& operator=(const CallerVariable&) = delete;
  ~CallerVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

}  // namespace qa::test
