#pragma once

#include <unordered_map>

#include "interpreter.h"

namespace tvmscript::eval {

/// The symbolic sizes of one function, which its signature may mention before anything declares
/// them: in quotes, as a `TypeVar` or a type parameter, or as a later parameter.
class Symbols {
 public:
  /// `definition` is the `def`, whose scope is current. A symbol that nothing gives a dtype has
  /// `default_dtype`.
  Symbols(Interpreter& in, const Node& definition, ir::DataType default_dtype);

  [[nodiscard]] bool in_signature() const { return in_signature_; }
  /// Until this is called, mentioning a symbol defines it.
  void EndSignature() { in_signature_ = false; }

  /// What `name` means if looking it up gave `found`, which is unbound or a `TypeVar`. Unbound if
  /// it is no symbol.
  Value Resolve(NameId name, const Value& found);
  /// The value of an extent in quotes, such as `"n * 2"`, which stands at `span`. With `fresh`, a
  /// lone name is a symbol even if the host binds it.
  Value EvalQuoted(std::string_view text, Span span, bool fresh = false);

  /// The symbol that the signature made for `name`, or null. A parameter or a declaration such as
  /// `n = T.int64()` then stands for it, and makes no variable of its own.
  [[nodiscard]] ir::Ref<ir::Var> Find(NameId name) const;

 private:
  Value Define(NameId name, ir::DataType dtype);
  std::optional<ir::DataType> DTypeNamedBy(const Node& expression);
  /// The dtype that a parameter, or a declaration at the top level of the body, gives `name`.
  std::optional<ir::DataType> ParameterDType(NameId name);
  std::optional<ir::DataType> DeclaredDType(NameId name);

  Interpreter& in_;
  const Node& definition_;
  const Context home_;
  ir::DataType default_dtype_;
  bool in_signature_ = true;
  bool in_quotes_ = false;
  std::unordered_map<NameId, ir::Ref<ir::Var>> symbols_;
  /// By name: a parameter's annotation, and once it is asked for, a first declaration's callee.
  std::unordered_map<NameId, const Node*> annotations_;
  std::optional<std::unordered_map<NameId, const Node*>> declarations_;
};

/// Whether `value` is written as `T.int64()`: a call of an attribute, without positional arguments.
bool LooksLikeDeclaration(const Node& value);

}  // namespace tvmscript::eval
