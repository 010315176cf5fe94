#pragma once

#include <string>

#include "outline.h"
#include "pieces.h"
#include "tvmscript/compare/compare.h"
#include "tvmscript/print/excerpt.h"

namespace tvmscript::compare {

/// One side of a comparison of two functions, or of two other roots.
struct Subject {
  const ir::Object* root = nullptr;
  const Source* source = nullptr;
  print::Setting setting;
};

/// The text and the places of one side. What has no text is shown by its kind.
class Quoter {
 public:
  explicit Quoter(const Subject& subject) : subject_(subject) {}

  [[nodiscard]] Quote At(Span span, std::string text = {}) const;

  /// With all its bodies. `name` is for a function.
  [[nodiscard]] std::string Whole(const ir::Object* node, std::string_view name = {}) const;
  /// Without its bodies.
  [[nodiscard]] std::string Of(const Line& line) const;
  [[nodiscard]] std::string Of(const Operand& operand) const;

 private:
  [[nodiscard]] std::string Head(const ir::Object& statement) const;
  [[nodiscard]] std::string InBlock(const Line& line) const;

  Subject subject_;
};

}  // namespace tvmscript::compare
