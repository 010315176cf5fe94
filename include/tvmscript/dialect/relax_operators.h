#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "tvmscript/dialect/signature.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/expr.h"
#include "tvmscript/ir/value.h"

/// The Relax operators of every TVM version, and how a Python call becomes an `ir::Call`.
namespace tvmscript::dialect {

namespace relax {
class CallBuilder;
class Inference;
}  // namespace relax

/// The attributes that some operators share.
struct AttrsSchema {
  /// TVM's name for it, such as `relax.attrs.Conv2DAttrs`.
  std::string_view type_key;
  /// In TVM's order, as a signature whose types say how each value is stored.
  std::string_view fields;
};

/// What a Python call gave for one parameter, boxed as in ir/value.h: null is `None`, `*rest` is an
/// `Array` and `**more` is a `Map`. A device such as `R.cpu(0)` is a `Map` with the keys
/// `device_type` and `index`.
struct RelaxArgument {
  bool given = false;
  ir::Ref<ir::Object> value;
};

struct RelaxCallContext {
  Version version = kNewest;
  /// The module's, for `"cuda:0"` and `"mesh[0]"`. May be null.
  const ir::Map* global_infos = nullptr;
};

/// One operator in some versions. `name` is how it prints after `R.`.
struct RelaxOperator : ir::Op {
  /// As TVM's Python function takes them.
  std::string_view signature;
  /// Null if the operator has no attributes.
  const AttrsSchema* attrs = nullptr;
  /// Null for a name that only stands for other calls, such as `linear`.
  ir::Ref<ir::Type> (*infer)(const relax::Inference&) = nullptr;
  /// The type of a call on distributed tensors. Null if the operator takes none.
  ir::Ref<ir::Type> (*distribute)(const relax::Inference&) = nullptr;
  /// For the few Python functions that do more than coerce and forward their arguments.
  void (*adjust)(relax::CallBuilder&) = nullptr;
  Versions versions;
  bool pure = true;
  /// Whether the result has a type even where an operand's is unknown, as for `call_tir`.
  bool tolerates_unknown = false;
};

/// `ty_args`, or until 0.25 `sinfo_args`.
constexpr std::string_view TypeArgumentsKeyword(Version version) {
  return HasUnifiedTypes(version) ? "ty_args" : "sinfo_args";
}

/// The row of a call's operator, or null if it calls something else.
inline const RelaxOperator* RelaxOperatorOf(const ir::Call& call) {
  const auto* op = call.op.As<ir::Op>();
  if (op == nullptr || op->family != ir::Op::Family::kRelax) return nullptr;
  return static_cast<const RelaxOperator*>(op);
}

/// `name` is what follows `R.`, such as `nn.conv2d`. An alias has a row of its own, and so has
/// `call_packed`; the calls that they make do not refer to it. Null if `version` has no such name.
const RelaxOperator* FindRelaxOperator(std::string_view name, Version version);
/// Whether `name` is a group of operators, such as `nn`.
bool IsRelaxNamespace(std::string_view name);
/// Sorted.
std::vector<std::string_view> RelaxOperatorNames(Version version);

/// What a binder must match a call against: `signature`, then the keywords that only TVM's printer
/// writes, such as `ty_args`. Parsed once. Each has a type; those that need the binder's help are
/// `types` and `outputs`, which take `ir::Type`s, and `index_map`, which takes an `ir::IndexMap`.
std::span<const Parameter> ParametersOf(const RelaxOperator& op);

/// The call that TVM's Python function builds, not yet normalized. `arguments` has a slot for each
/// of `ParametersOf(op)`. Throws `Error` if an argument is missing or of the wrong type.
ir::Ref<ir::Expr> MakeRelaxCall(const RelaxOperator& op, std::span<const RelaxArgument> arguments,
                                const RelaxCallContext& context);

/// A Python value where Relax wants an expression: a number or a TIR expression is a scalar, a
/// string is `R.str`, and a tuple is a tuple of such. Throws `Error` on anything else.
ir::Ref<ir::Expr> ToRelax(const ir::Object* value, Version version);
/// `R.prim_value(value)`, `R.shape(sizes)` and `R.dtype(name)`. They throw as `ToRelax` does.
ir::Ref<ir::Expr> ToRelaxScalar(const ir::Object* value, Version version);
ir::Ref<ir::Expr> ToRelaxShape(const ir::Array& sizes);
ir::Ref<ir::Expr> ToRelaxDataType(const ir::Object* name);

}  // namespace tvmscript::dialect
