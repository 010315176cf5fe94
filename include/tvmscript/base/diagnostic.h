#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/base/code.h"
#include "tvmscript/base/span.h"

namespace tvmscript {

class Source;

std::string_view Name(Severity severity);

/// A second place that explains a diagnostic.
struct Label {
  const Source* source = nullptr;
  Span span;
  std::string message;
};

/// Replaces the bytes of `span`; an empty span inserts.
struct Edit {
  Span span;
  std::string text;
  friend bool operator==(const Edit&, const Edit&) = default;
};

/// Edits to a diagnostic's own source that are certain to be what was meant, made all or none.
struct Fix {
  /// What it does: "write `cls.f`".
  std::string message;
  /// In order and apart; none if there is no fix.
  std::vector<Edit> edits;
};

/// One finding. Messages are lower case, put code in backticks and have no final period.
struct Diagnostic {
  Code code = codes::kSyntaxError;
  Severity severity = Severity::kError;
  const Source* source = nullptr;
  Span span;
  std::string message;
  std::vector<Label> related;
  Fix fix;

  static Diagnostic At(Code code, const Source& source, Span span, std::string message) {
    return {code, code.severity(), &source, span, std::move(message), {}, {}};
  }
};

using Diagnostics = std::vector<Diagnostic>;

bool HasErrors(const Diagnostics& diagnostics);

}  // namespace tvmscript
