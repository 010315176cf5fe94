#pragma once

#include <stdexcept>
#include <string>

#include "tvmscript/base/diagnostic.h"

namespace tvmscript {

/// The one exception that builders throw. It has no place: the evaluator catches it at the call,
/// operator or statement, and reports it there.
class Error : public std::runtime_error {
 public:
  Error(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] Code code() const { return code_; }

 private:
  Code code_;
};

}  // namespace tvmscript
