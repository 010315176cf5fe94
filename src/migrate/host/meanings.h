#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "tvmscript/syntax/tree.h"

namespace tvmscript::migrate::host {

class Bindings;
struct Use;
struct Variable;

/// What expressions stand for. Most files never ask, so the scopes are read at the first question.
class Meanings {
 public:
  explicit Meanings(const syntax::Tree& tree);
  ~Meanings();

  const Bindings& bindings();

  /// The dotted name under `tvm`, or empty.
  std::string Of(const syntax::Node& expression);
  /// Whether it comes from `tvm`, and is bound to nothing else.
  bool IsSurelyTvm(const syntax::Node& expression);
  /// Whether it is a call of TVM's class `name`, or a variable that holds only such values.
  bool IsInstance(const syntax::Node& expression, std::string_view name);
  /// Whether the attribute continues a module's dotted name, as in `relax.struct_info.Foo`.
  bool IsInModule(const syntax::Node& attribute);
  /// Whether the file itself has a function, parameter or variable of that name.
  bool IsDefined(std::string_view name);

 private:
  /// The use that starts with the first name of `expression`, if that may have to do with TVM.
  const Use* UseAround(const syntax::Node& expression);
  const Use* Find(const syntax::Node& expression);
  const Variable* VariableOf(const syntax::Node& expression);

  const syntax::Tree& tree_;
  std::unique_ptr<Bindings> bindings_;
  bool has_uses_ = false;
  /// By their first names.
  std::unordered_map<const syntax::Node*, const Use*> uses_;
};

}  // namespace tvmscript::migrate::host
