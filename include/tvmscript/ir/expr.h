#pragma once

#include <string>
#include <string_view>

#include "tvmscript/ir/type.h"

/// The expressions that TIR and Relax share. `Make` checks nothing; arith/construct.h does.
namespace tvmscript::ir {

struct Attrs;
struct Map;

struct Expr : Object {
  static constexpr KindRange kKinds{Kind::kAdd, Kind::kFunction};
  /// Null only for a Relax expression that is not in normal form yet.
  Ref<Type> ty;
  static void Fields(auto& list) { list.Field("ty", &Expr::ty); }

  /// Whether this is a scalar or vector: an operand of arithmetic.
  [[nodiscard]] bool is_prim() const { return ty && ty->Is<PrimType>(); }
  /// `handle` for whatever is not a scalar or vector.
  [[nodiscard]] DataType dtype() const {
    if (is_prim()) return ty->To<PrimType>().dtype;
    return ty && ty->Is<UnknownType>() ? DataType::Unknown() : DataType::Handle();
  }
};

/// A variable of any type, buffers included. Its identity is its address; a use is the node itself.
struct Var : Expr {
  static constexpr KindRange kKinds{Kind::kVar, Kind::kDataflowVar};
  std::string name;
  /// Until 0.25: known not to be negative.
  bool is_size = false;
  static void Fields(auto& list) {
    list.Field("ty", &Var::ty).Hint("name", &Var::name).Legacy("is_size", &Var::is_size);
  }

  [[nodiscard]] bool is_buffer() const { return ty->Is<BufferType>(); }
  [[nodiscard]] const BufferType& buffer() const { return ty->To<BufferType>(); }
};

/// `1`, `T.int64(1)`, `T.bool(True)`. A `uint64` above 2^63-1 is stored as its negative bit
/// pattern.
struct IntImm : Expr {
  static constexpr KindRange kKinds{Kind::kIntImm};
  int64_t value = 0;
  static void Fields(auto& list) { list.Field("ty", &IntImm::ty).Field("value", &IntImm::value); }
  /// Unchecked. Booleans and small `int32` and `int64` values are shared.
  static Ref<IntImm> Get(DataType dtype, int64_t value);
};

/// `T.float32(1.5)`
struct FloatImm : Expr {
  static constexpr KindRange kKinds{Kind::kFloatImm};
  double value = 0;
  static void Fields(auto& list) {
    list.Field("ty", &FloatImm::ty).Field("value", &FloatImm::value);
  }
};

/// `"text"` in TIR, `R.str("text")` in Relax.
struct StringImm : Expr {
  static constexpr KindRange kKinds{Kind::kStringImm};
  std::string value;
  static void Fields(auto& list) {
    list.Derived("ty", &StringImm::ty).Field("value", &StringImm::value);
  }
  static Ref<StringImm> Of(std::string_view text);
};

/// `a + b`, `T.min(a, b)`, `a < b`, `a and b`: the kind is the operator.
struct Binary : Expr {
  static constexpr KindRange kKinds{Kind::kAdd, Kind::kOr};
  static constexpr KindRange kBitwise{Kind::kLShift, Kind::kBitwiseXor};
  static constexpr KindRange kComparisons{Kind::kEQ, Kind::kGE};
  Ref<Expr> a;
  Ref<Expr> b;
  static void Fields(auto& list) {
    list.Derived("ty", &Binary::ty).Field("a", &Binary::a).Field("b", &Binary::b);
  }
};

/// `not a`, `~a`
struct Unary : Expr {
  static constexpr KindRange kKinds{Kind::kNot, Kind::kBitwiseNot};
  Ref<Expr> a;
  static void Fields(auto& list) { list.Derived("ty", &Unary::ty).Field("a", &Unary::a); }
};

/// `T.Cast("int64", value)`
struct Cast : Expr {
  static constexpr KindRange kKinds{Kind::kCast};
  Ref<Expr> value;
  static void Fields(auto& list) { list.Field("ty", &Cast::ty).Field("value", &Cast::value); }
};

/// `T.Select(condition, true_value, false_value)`: both values may be computed.
struct Select : Expr {
  static constexpr KindRange kKinds{Kind::kSelect};
  Ref<Expr> condition;
  Ref<Expr> true_value;
  Ref<Expr> false_value;
  static void Fields(auto& list) {
    list.Derived("ty", &Select::ty)
        .Field("condition", &Select::condition)
        .Field("true_value", &Select::true_value)
        .Field("false_value", &Select::false_value);
  }
};

/// `T.Ramp(base, stride, lanes)`
struct Ramp : Expr {
  static constexpr KindRange kKinds{Kind::kRamp};
  Ref<Expr> base;
  Ref<Expr> stride;
  Ref<Expr> lanes;
  static void Fields(auto& list) {
    list.Derived("ty", &Ramp::ty)
        .Field("base", &Ramp::base)
        .Field("stride", &Ramp::stride)
        .Field("lanes", &Ramp::lanes);
  }
};

/// `T.Broadcast(value, lanes)`
struct Broadcast : Expr {
  static constexpr KindRange kKinds{Kind::kBroadcast};
  Ref<Expr> value;
  Ref<Expr> lanes;
  static void Fields(auto& list) {
    list.Derived("ty", &Broadcast::ty)
        .Field("value", &Broadcast::value)
        .Field("lanes", &Broadcast::lanes);
  }
};

/// `T.Shuffle([x, y], [0, 1])`
struct Shuffle : Expr {
  static constexpr KindRange kKinds{Kind::kShuffle};
  List<Expr> vectors;
  List<Expr> indices;
  static void Fields(auto& list) {
    list.Derived("ty", &Shuffle::ty)
        .Field("vectors", &Shuffle::vectors)
        .Field("indices", &Shuffle::indices);
  }
};

/// `T.Let(body, where={var: value})`
struct Let : Expr {
  static constexpr KindRange kKinds{Kind::kLet};
  Ref<Var> var;
  Ref<Expr> value;
  Ref<Expr> body;
  static void Fields(auto& list) {
    list.Derived("ty", &Let::ty)
        .Binder("var", &Let::var)
        .Field("value", &Let::value)
        .Field("body", &Let::body);
  }
};

/// `source[i, j]`
struct TensorLoad : Expr {
  static constexpr KindRange kKinds{Kind::kTensorLoad};
  Ref<Var> source;
  List<Expr> indices;
  /// Until 0.26: the lanes that are read, or null for all.
  Ref<Expr> predicate;
  static void Fields(auto& list) {
    list.Derived("ty", &TensorLoad::ty)
        .Field("source", &TensorLoad::source)
        .Field("indices", &TensorLoad::indices)
        .Legacy("predicate", &TensorLoad::predicate);
  }
};

/// A built-in operator. Each is immortal, and the head of its row in a table of the dialect layer.
struct Op : Expr {
  static constexpr KindRange kKinds{Kind::kOp};
  enum class Family : uint8_t { kTir, kRelax, kTile };
  Family family = Family::kTir;
  /// As it follows `T.`, `R.` or `T.tile.`, such as `if_then_else` or `nn.conv2d`.
  std::string_view name;
  static void Fields(auto& list) { list.Field("family", &Op::family).Field("name", &Op::name); }
};

/// `T.exp(x)`, `R.add(x, y)`, `cls.f(x)`
struct Call : Expr {
  static constexpr KindRange kKinds{Kind::kCall};
  Ref<Expr> op;
  List<Expr> args;
  Ref<Attrs> attrs;
  List<Type> ty_args;
  static void Fields(auto& list) {
    list.Field("op", &Call::op)
        .Field("args", &Call::args)
        .Field("attrs", &Call::attrs)
        .Field("ty_args", &Call::ty_args)
        .Field("ty", &Call::ty);
  }

  /// Whether this calls the built-in operator `name` of `family`.
  [[nodiscard]] bool Calls(Op::Family family, std::string_view name) const {
    const auto* callee = op.As<Op>();
    return callee != nullptr && callee->family == family && callee->name == name;
  }
};

/// `cls.f`. It never owns its function, so recursion makes no cycle.
struct GlobalVar : Expr {
  static constexpr KindRange kKinds{Kind::kGlobalVar};
  std::string name_hint;
  static void Fields(auto& list) {
    list.Hint("ty", &GlobalVar::ty).Field("name_hint", &GlobalVar::name_hint);
  }
};

/// `(a, b)`
struct Tuple : Expr {
  static constexpr KindRange kKinds{Kind::kTuple};
  List<Expr> fields;
  static void Fields(auto& list) { list.Derived("ty", &Tuple::ty).Field("fields", &Tuple::fields); }
};

/// `tuple_value[index]`
struct TupleGetItem : Expr {
  static constexpr KindRange kKinds{Kind::kTupleGetItem};
  Ref<Expr> tuple_value;
  int64_t index = 0;
  static void Fields(auto& list) {
    list.Derived("ty", &TupleGetItem::ty)
        .Field("tuple_value", &TupleGetItem::tuple_value)
        .Field("index", &TupleGetItem::index);
  }
};

/// `R.const(1, "int32")` holds a `Tensor`, and `R.dtype("int8")` a `DataTypeValue`.
struct GenericConst : Expr {
  static constexpr KindRange kKinds{Kind::kGenericConst};
  Ref<Object> value;
  static void Fields(auto& list) {
    list.Field("ty", &GenericConst::ty).Field("value", &GenericConst::value);
  }
};

/// `metadata["ir.GenericConst"][0]` in a dump that left the table out. It prints as it was read, so
/// it is not `partial`, although its type may be unknown.
struct OmittedMetadata : Expr {
  static constexpr KindRange kKinds{Kind::kOmittedMetadata};
  std::string type_key;
  int64_t index = 0;
  static void Fields(auto& list) {
    list.Hint("ty", &OmittedMetadata::ty)
        .Field("type_key", &OmittedMetadata::type_key)
        .Field("index", &OmittedMetadata::index);
  }
};

/// A value that the script does not tell, such as a factory's parameter. Two are never known equal.
struct UnknownExpr : Expr {
  static constexpr KindRange kKinds{Kind::kUnknownExpr};
  static void Fields(auto& list) { list.Field("ty", &UnknownExpr::ty).Unknown(); }
};

/// The integers `[min, min + extent)`.
struct Range : Object {
  static constexpr KindRange kKinds{Kind::kRange};
  Ref<Expr> min;
  Ref<Expr> extent;
  static void Fields(auto& list) { list.Field("min", &Range::min).Field("extent", &Range::extent); }
};

/// What a module maps its names to.
struct BaseFunc : Expr {
  static constexpr KindRange kKinds{Kind::kPrimFunc, Kind::kFunction};
  /// Null if there are none. A public function has a `global_symbol`.
  Ref<Map> attrs;
};

/// Whether `expr` is the integer constant `value`.
inline bool IsConstant(const Expr& expr, int64_t value) {
  const auto* constant = expr.As<IntImm>();
  return constant != nullptr && constant->value == value;
}

}  // namespace tvmscript::ir
