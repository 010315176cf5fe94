#pragma once

#include <stdexcept>
#include <string>

#include "tvmscript/base/diagnostic.h"

namespace tvmscript {

/// The one exception that builders throw. The evaluator catches it at the call, operator or
/// statement, and reports it there unless it has a place of its own.
class Error : public std::runtime_error {
 public:
  Error(Code code, const std::string& message, Span span = {}, Span definition = {})
      : std::runtime_error(message), code_(code), span_(span), definition_(definition) {}
  [[nodiscard]] Code code() const { return code_; }
  [[nodiscard]] Span span() const { return span_; }
  /// Where the thing that the mistake disagrees with is defined, or empty.
  [[nodiscard]] Span definition() const { return definition_; }

 private:
  Code code_;
  Span span_;
  Span definition_;
};

}  // namespace tvmscript
