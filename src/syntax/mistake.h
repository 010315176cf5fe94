#pragma once

#include <string>

#include "tvmscript/base/span.h"

namespace tvmscript::syntax {

/// A syntax error. It is thrown to the enclosing statement, after which parsing goes on.
struct Mistake {
  Span span;
  std::string message;
};

/// A reason to give up on the whole file: it is past one of the limits.
struct Refusal {
  Span span;
  std::string message;
};

}  // namespace tvmscript::syntax
