#pragma once

#include <memory>
#include <optional>

#include "../builtin.h"

/// Plain Python: what the rest of the evaluator needs from it.
namespace tvmscript::eval {

/// Operators on operands that are not unknown, and no IR expressions (but for `is` and `in`).
Value PythonBinary(Interpreter& in, syntax::Op op, const Value& left, const Value& right);
Value PythonUnary(Interpreter& in, syntax::Op op, const Value& operand);
/// `bool(value)` of a value that is not unknown. Throws for an IR expression that is no constant.
bool IsTruthy(const Value& value);
/// The items that iterating over a value that is not unknown gives.
std::vector<Value> Iterate(Interpreter& in, const Value& iterable);

/// `value.name` and `value[index]` of a number, a string, a dtype or a target.
Value PythonAttribute(Interpreter& in, const Value& value, std::string_view name);
Value PythonItem(Interpreter& in, const Value& value, const Value& index);

/// The expressions that only Python's own rules decide: f-strings, comprehensions, generators,
/// sets, `:=`, and those that are not modelled.
Value EvalPythonExpression(Interpreter& in, const Node& expression);

/// A lambda or a `def`, with the current scope.
class Closure final : public Cell {
 public:
  /// Who reads the body.
  enum class Reader : uint8_t { kPython, kTirMacro, kRelaxMacro };

  /// Evaluates the parameters' defaults.
  Closure(Interpreter& in, const Node& definition);
  [[nodiscard]] std::string Describe() const override;
  Value Attribute(Interpreter& in, std::string_view name) override;
  /// A macro's body goes to `ExpandTirMacro` or `ExpandRelaxMacro`, in a new scope.
  Value Call(Interpreter& in, Arguments& arguments) override;

  /// The `kParameters`.
  [[nodiscard]] const Node& parameters() const {
    return definition[definition.kind == syntax::Kind::kLambda ? 0 : syntax::kParametersPart];
  }
  /// Of the parameters that take a position; `*rest` is not among them.
  [[nodiscard]] std::vector<std::string_view> ParameterNames() const;

  const Node& definition;
  const File* file;
  std::shared_ptr<Scope> scope;
  std::vector<Value> defaults;
  Reader reader = Reader::kPython;
  /// For a macro: whether it sees the names around its definition, and not those around its call.
  bool hygienic = true;

 private:
  std::optional<Label> quoted_at_;
  /// Found out at the first call.
  std::optional<bool> is_generator_;
  bool is_running_ = false;
};

/// The value that a `def` or `class` statement binds, with its decorators applied: a closure, a
/// macro, or the IR of a definition.
Value EvalDefinitionStatement(Interpreter& in, const Node& statement);
/// Runs an `import` or `from` statement in the current scope.
void RunImport(Interpreter& in, const Node& statement);

/// Whether the file has no imports but those that TVM prints: of `typing` and `__future__`.
bool IsDump(const syntax::Tree& tree);

/// Calls `work` in the scope of the main file, and then reports each `-D` that it has not used.
void InModule(Interpreter& in, FunctionRef<void()> work);

/// In that scope, calls `visit` for each decorated `def` and `class` of the main file, outermost
/// first, in a host context whose lazy scopes are those at that statement. `name` is qualified:
/// `make.kernel`. If `visit` returns true, it was a definition, and what lies inside is skipped.
void ForEachDecorated(Interpreter& in,
                      FunctionRef<bool(const Node& statement, std::string_view name)> visit);

}  // namespace tvmscript::eval
