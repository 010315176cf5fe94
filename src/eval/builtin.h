#pragma once

#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "interpreter.h"
#include "tvmscript/dialect/signature.h"

namespace tvmscript::eval {

/// The arguments of a call, as written.
class Arguments {
 public:
  struct Argument {
    std::string_view keyword;  ///< Empty if positional. The positional ones come first.
    Value value;
    Span span;
  };

  std::vector<Argument> items;
  /// Of the whole call.
  Span span;
};

/// The arguments of a call to a built-in: one for each parameter, converted to its type.
class Call {
 public:
  Interpreter& in;
  const Builtin& builtin;
  Span span;

  struct Slot {
    Value value;
    Span span;  ///< Empty for a default.
  };
  std::span<Slot> slots;
  mutable Value absent = {};

  Value& operator[](size_t index) const { return slots[index].value; }
  /// By the parameter's name, for handlers that serve several signatures. None if there is no such.
  Value& operator[](std::string_view name) const;

  /// Each takes an argument of that type out of the call; None gives null or nothing.
  [[nodiscard]] static ir::Ref<ir::Expr> Expr(Value& value);
  [[nodiscard]] static ir::List<ir::Expr> Exprs(Value& value);
  [[nodiscard]] ir::Ref<ir::Expr> Expr(size_t index) const { return Expr((*this)[index]); }
  [[nodiscard]] ir::List<ir::Expr> Exprs(size_t index) const { return Exprs((*this)[index]); }
  /// The arguments of a `*rest`.
  [[nodiscard]] std::vector<Value>& Rest(size_t index) const {
    return (*this)[index].As<Sequence>()->items;
  }

  /// The TIR function that the call stands in. Throws if there is none.
  [[nodiscard]] build::TirBuilder& tir() const;
};

/// One constant row of a table of built-ins.
///
/// The signature (dialect/signature.h) may give each parameter a type, to which the binder converts
/// the argument, or each argument of a `*rest`:
///
///   expr    a TIR expression, from a number or a string too      holds an unknown value
///   exprs   a tuple of those, from a list or from one alone      holds unknown items
///   dtype   a `Value::DType`, from its name too                  holds an unknown value
///   type    an `ir::Type`, from an annotation or a dtype's name
///   int, bool, str   that Python type
///   data    anything that `Box` takes, as a node
///   dict    the same, from a dict
///   known   anything with no unknown value in it
///   any     anything at all
///   (none)  anything but an unknown value, which may yet lie inside it
///
/// None passes where it is the default. Where a parameter cannot hold an unknown argument, the
/// handler is skipped and the call is unknown. A default is None, a bool, an int, a quoted string,
/// or any other text, which the handler gets as None.
struct BuiltinRow {
  /// With its namespace: `T.axis.remap`, `math.ceil`, `len`.
  std::string_view name;
  std::string_view signature;
  Value (*handler)(Call&);
  dialect::Versions versions = {};
};

/// A built-in that is ready to be called.
struct Builtin {
  enum class Type : uint8_t {
    kPlain,
    kAny,
    kKnown,
    kExpr,
    kExprs,
    kDType,
    kType,
    kInt,
    kBool,
    kStr,
    kData,
    kDict
  };
  struct Parameter : dialect::Parameter {
    Type conversion = Type::kPlain;
    Value default_value;
  };

  std::string name;
  std::vector<Parameter> parameters;
  Value (*handler)(Call&) = nullptr;
  /// The row of a dialect's table, for a handler that serves all of them.
  const ir::Op* op = nullptr;
  /// For a handler that only rearranges the arguments: what it then calls.
  const Builtin* forwards_to = nullptr;
};

/// A module whose members are built in. `path` is its usual name: `T`, `R.nn`, `tvm.ir`, `math`.
struct Namespace {
  std::string path;
};

/// The built-in modules and functions of one TVM version, each prepared when it is first named.
class Library {
 public:
  explicit Library(Interpreter& interpreter);

  /// What importing a dotted name gives: `tvm.script.tirx` is `T`. Unbound if it is not built in.
  Value Import(std::string_view module);
  /// One of Python's own names, such as `len`, or unbound. Those that are not modelled are unknown.
  Value Global(const Node& name);
  /// `space.name`. A member of `I`, `T` or `R` that does not exist is reported; of another module,
  /// it is unknown.
  Value Member(const Namespace& space, const Node& name);
  /// Unbound if there is no such member.
  Value Find(const Namespace& space, std::string_view name);
  /// The names directly in a namespace, some of them twice. Of the dtypes, only the usual ones.
  [[nodiscard]] std::vector<std::string_view> Members(std::string_view path) const;

  const Namespace& Space(std::string_view path);
  /// `signature` must be static text. Any type that the binder does not know converts as `data`.
  Builtin& Prepare(std::string name, std::string_view signature, Value (*handler)(Call&));
  /// The same, once for each row.
  const Builtin& Prepare(const BuiltinRow& row);

 private:
  Value Resolve(const Namespace& space, std::string_view name);
  Value ReportMissing(const Namespace& space, const Node& name);

  Interpreter& in_;
  std::deque<Builtin> builtins_;

  std::unordered_map<std::string, Namespace> spaces_;
  std::unordered_map<std::string, Value> members_;
  /// By name: the last namespace that it was looked up in, and what it is there.
  std::vector<std::pair<const Namespace*, Value>> recent_;
};

/// What the binder makes of an argument for a parameter of `type`.
Value ConvertArgument(Interpreter& in, Builtin::Type type, Value value);

/// Evaluates the arguments of a call. Returns a spread one that is unknown, or else unbound.
Value EvalArguments(Interpreter& in, std::span<const Node> nodes, Arguments& arguments);
/// Calls any value.
Value Invoke(Interpreter& in, const Value& callee, Arguments& arguments);
/// The same with positional arguments that the evaluator made up, for a call at `span`.
Value Invoke(Interpreter& in, const Value& callee, std::vector<Value> positional, Span span);
Value InvokeBuiltin(Interpreter& in, const Builtin& builtin, Arguments& arguments);
/// `self.name` for the row called `name` in `methods`, whose first parameter takes `self`.
/// Unbound if there is none.
Value FindMethod(Interpreter& in, std::span<const BuiltinRow> methods, const Value& self,
                 std::string_view name);

// The tables, each defined beside its handlers.
std::span<const BuiltinRow> DefinitionBuiltins();
std::span<const BuiltinRow> ModuleBuiltins();
std::span<const BuiltinRow> TirBufferBuiltins();
std::span<const BuiltinRow> TirBlockBuiltins();
std::span<const BuiltinRow> TirStatementBuiltins();
std::span<const BuiltinRow> TirExpressionBuiltins();
std::span<const BuiltinRow> TirCallBuiltins();
std::span<const BuiltinRow> TirLayoutBuiltins();
std::span<const BuiltinRow> RelaxBuiltins();
std::span<const BuiltinRow> PythonBuiltins();
std::span<const BuiltinRow> StandardLibraryBuiltins();
std::span<const BuiltinRow> TvmBuiltins();

}  // namespace tvmscript::eval
