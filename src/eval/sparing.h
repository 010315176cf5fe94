#pragma once

#include <optional>
#include <string_view>

#include "interpreter.h"
#include "tvmscript/eval/dependencies.h"

namespace tvmscript::eval {

/// Stands between one evaluation and its outermost definitions, to leave some out and to note what
/// the others depend on.
class Sparing {
 public:
  Sparing(const Dependencies& spared, Dependencies& found) : spared_(spared), found_(found) {}

  /// What `build` gives, or a definition without IR in its place.
  std::optional<Definition> Build(Interpreter& in, const Node& statement, std::string_view name,
                                  FunctionRef<std::optional<Definition>()> build);
  /// In the module's scope, once all is read.
  void Finish(const Interpreter& in);

 private:
  bool Spare(Interpreter& in, const Node& statement);

  const Dependencies& spared_;
  Dependencies& found_;
  std::vector<Dependencies::Part> built_;
  bool has_spared_ = false;
};

}  // namespace tvmscript::eval
