#pragma once

#include <string>

#include "tvmscript/ir/expr.h"
#include "tvmscript/ir/value.h"

/// The nodes that only Relax has.
namespace tvmscript::ir {

/// `R.prim_value(value)`. From 0.26 on a scalar stands for itself, and this node is not used.
struct PrimValue : Expr {
  static constexpr KindRange kKinds{Kind::kPrimValue};
  Ref<Expr> value;
  static void Fields(auto& list) {
    list.Derived("ty", &PrimValue::ty).Field("value", &PrimValue::value);
  }
};

/// `R.shape([n, 4])`. The values are `int64`, and lie in the type so that they are stored once.
struct ShapeExpr : Expr {
  static constexpr KindRange kKinds{Kind::kShapeExpr};
  static void Fields(auto& list) { list.Field("ty", &ShapeExpr::ty); }
  static Ref<ShapeExpr> Of(List<Expr> values);
  [[nodiscard]] const List<Expr>& values() const { return ty->To<ShapeType>().values; }
};

/// `var = value`
struct Binding : Object {
  static constexpr KindRange kKinds{Kind::kVarBinding, Kind::kMatchCast};
  Ref<Var> var;
  Ref<Expr> value;
  static void Fields(auto& list) {
    list.Binder("var", &Binding::var).Field("value", &Binding::value);
  }
};

/// `var = R.match_cast(value, ty)`. It defines the symbols that are new in `ty`.
struct MatchCast : Binding {
  static constexpr KindRange kKinds{Kind::kMatchCast};
  Ref<Type> ty;
  static void Fields(auto& list) { Binding::Fields(list.Binder("ty", &MatchCast::ty)); }
};

/// A run of bindings; as a `kDataflowBlock`, `with R.dataflow():`.
struct BindingBlock : Object {
  static constexpr KindRange kKinds{Kind::kBindingBlock, Kind::kDataflowBlock};
  List<Binding> bindings;
  static void Fields(auto& list) { list.Field("bindings", &BindingBlock::bindings); }
};

/// The body of a function or of a branch: its bindings, then its value.
struct SeqExpr : Expr {
  static constexpr KindRange kKinds{Kind::kSeqExpr};
  List<BindingBlock> blocks;
  Ref<Expr> body;
  static void Fields(auto& list) {
    list.Field("blocks", &SeqExpr::blocks).Field("body", &SeqExpr::body).Field("ty", &SeqExpr::ty);
  }
};

/// `if cond: y = a` `else: y = b`
struct If : Expr {
  static constexpr KindRange kKinds{Kind::kIf};
  Ref<Expr> cond;
  Ref<SeqExpr> true_branch;
  Ref<SeqExpr> false_branch;
  static void Fields(auto& list) {
    list.Field("cond", &If::cond)
        .Field("true_branch", &If::true_branch)
        .Field("false_branch", &If::false_branch)
        .Field("ty", &If::ty);
  }
};

/// `R.ExternFunc("name")`, or the string of `R.call_packed`.
struct ExternFunc : BaseFunc {
  static constexpr KindRange kKinds{Kind::kExternFunc};
  std::string global_symbol;
  static void Fields(auto& list) {
    list.Field("ty", &ExternFunc::ty)
        .Field("attrs", &ExternFunc::attrs)
        .Field("global_symbol", &ExternFunc::global_symbol);
  }
};

/// `@R.function`
struct Function : BaseFunc {
  static constexpr KindRange kKinds{Kind::kFunction};
  List<Var> params;
  Ref<SeqExpr> body;
  Ref<Type> ret_ty;
  bool is_pure = true;
  static void Fields(auto& list) {
    list.Binder("params", &Function::params)
        .Field("body", &Function::body)
        .Field("ret_ty", &Function::ret_ty)
        .Field("is_pure", &Function::is_pure)
        .Field("attrs", &Function::attrs)
        .Derived("ty", &Function::ty);
  }
};

}  // namespace tvmscript::ir
