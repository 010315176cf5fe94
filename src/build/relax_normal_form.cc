// From nested expressions to Relax's normal form, with the types that follow.

#include <algorithm>

#include "tvmscript/base/fail.h"
#include "tvmscript/build/relax_builder.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::build {
namespace {

using ir::Expr;
using ir::Kind;
using ir::Ref;
using ir::Type;

/// The fields of a node that is about to be replaced, moved out if nothing else holds it.
template <class T>
T Reopen(const Ref<Expr>& node) {
  if (node->unique()) return std::move(ir::Unfinished(node->To<T>()));
  return node->To<T>();
}

/// Runs `action`, and places its mistake at `span` unless it has a place.
template <class Action>
auto Blaming(Span span, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    if (!error.span().empty()) throw;
    throw Error(error.code(), error.what(), span, error.definition());
  }
}

bool IsIntrinsic(const ir::Call& call) {
  const auto* op = call.op.As<ir::Op>();
  return op != nullptr && op->family == ir::Op::Family::kTir;
}

bool HoldsOmittedData(const Ref<Expr>& expr) {
  const auto* tuple = expr.As<ir::Tuple>();
  return tuple != nullptr ? std::ranges::any_of(tuple->fields, HoldsOmittedData)
                          : expr->Is<ir::OmittedMetadata>();
}

bool IsOpaqueFunction(const Type& type) {
  return type.Is<ir::FuncType>() && type.To<ir::FuncType>().opaque;
}

}  // namespace

bool IsRelaxLeaf(const Expr& expr) {
  return !expr.Is<ir::Call>() && !expr.Is<ir::TupleGetItem>() && !expr.Is<ir::SeqExpr>() &&
         !expr.Is<ir::If>() && !expr.Is<ir::Function>();
}

Ref<Type> RelaxTypeOf(const Expr& expr) {
  if (expr.Is<ir::OmittedMetadata>() && expr.ty->partial()) return ir::Make<ir::TensorType>();
  return expr.ty;
}

Ref<Expr> RelaxTupleItem(Ref<Expr> tuple, int64_t index) {
  const auto* type = tuple->ty.As<ir::TupleType>();
  if (index < 0) Fail(codes::kTypeMismatch, "a Relax tuple has no negative indices");
  if (type != nullptr && index >= std::ssize(type->fields)) {
    Fail(codes::kTypeMismatch, "a tuple of {} fields has no field {}", type->fields.size(), index);
  }
  Ref<Type> field = type != nullptr ? type->fields[static_cast<size_t>(index)] : nullptr;
  if (tuple->ty.As<ir::UnknownType>() != nullptr) field = tuple->ty;
  return ir::Make<ir::TupleGetItem>(std::move(field), std::move(tuple), index);
}

Ref<Expr> RelaxBuilder::Normalize(Ref<Expr> expr, const Target* target) {
  if (const auto& hoisted = sequences_.back().hoisted; !hoisted.empty()) {
    if (const auto found = hoisted.find(expr.get()); found != hoisted.end()) {
      ++replacements_;
      return found->second.second;
    }
  }
  if (expr->Is<ir::Var>() && ir::IsVoid(*expr->ty) && !options_.verbatim) {
    ++replacements_;
    return ir::Make<ir::Tuple>(ir::TupleType::Void());
  }
  if (const auto* call = expr.As<ir::Call>(); call != nullptr && !IsIntrinsic(*call)) {
    return NormalizeCall(expr, target);
  }
  if (expr->Is<ir::Tuple>()) return NormalizeTuple(expr);
  if (expr->Is<ir::TupleGetItem>()) return NormalizeItem(std::move(expr), target);
  if (const auto* macro = expr.As<ir::SeqExpr>()) return Splice(*macro);
  if (expr->kind() == Kind::kPrimFunc) {
    Fail(codes::kTypeMismatch, "a Relax function can use a prim_func only through its module");
  }
  if (expr->Is<ir::Op>()) Fail(codes::kTypeMismatch, "an operator can only be called");
  if (!expr->ty) {
    Fail(codes::kUnsupported, "the type of this expression is not known");
  }
  return expr;
}

Ref<Expr> RelaxBuilder::NormalizeArgument(Ref<Expr> expr) {
  const auto* call = expr.As<ir::Call>();
  if (IsRelaxLeaf(*expr) || (options_.verbatim && call != nullptr && IsIntrinsic(*call)))
    return Normalize(std::move(expr));
  ++replacements_;
  const auto& hoisted = sequences_.back().hoisted;
  if (const auto found = hoisted.find(expr.get()); found != hoisted.end()) {
    return found->second.second;
  }
  Ref<ir::Var> var = Emit(expr, {.span = expr->span()});
  sequences_.back().hoisted.emplace(expr.get(), std::pair(expr, var));
  return var;
}

Ref<Expr> RelaxBuilder::NormalizeTuple(const Ref<Expr>& expr) {
  auto tuple = Reopen<ir::Tuple>(expr);
  ir::List<Type> types;
  types.reserve(tuple.fields.size());
  for (Ref<Expr>& field : tuple.fields) {
    field = NormalizeArgument(std::move(field));
    types.push_back(RelaxTypeOf(*field));
  }
  tuple.ty = ir::Make<ir::TupleType>(std::move(types));
  return ir::Finish(std::move(tuple));
}

Ref<Expr> RelaxBuilder::NormalizeItem(Ref<Expr> expr, const Target* target) {
  const auto& written = expr->To<ir::TupleGetItem>();
  const Ref<Expr> tuple = NormalizeArgument(written.tuple_value);
  if (tuple == written.tuple_value && expr->ty) return expr;
  Ref<Expr> item = Blaming(expr->span(), [&]() -> Ref<Expr> {
    if (Ref<Expr> typed = RelaxTupleItem(tuple, written.index); typed->ty) return typed;
    if (target == nullptr || !options_.verbatim || options_.verify) {
      Fail(codes::kTypeMismatch, "only a tuple can be indexed, and this is `{}`",
           dialect::Describe(*tuple->ty));
    }
    return ir::Make<ir::TupleGetItem>(target->annotation, tuple, written.index);
  });
  item->Place(expr->span());
  return item;
}

Ref<Expr> RelaxBuilder::NormalizeCall(const Ref<Expr>& expr, const Target* target) {
  auto node = Reopen<ir::Call>(expr);
  const size_t replacements = replacements_;
  if (!node.op->Is<ir::Op>()) node.op = NormalizeArgument(std::move(node.op));
  for (Ref<Expr>& arg : node.args) {
    arg = NormalizeArgument(std::move(arg));
  }
  if (target != nullptr && (options_.verbatim || replacements == replacements_)) {
    node.ty = target->annotation;
  } else {
    target = nullptr;
  }
  Ref<ir::Call> call = ir::Finish(std::move(node));
  return Blaming(call->span(), [&]() -> Ref<Expr> {
    if (in_dataflow() && !options_.verbatim) {
      if (Ref<Expr> rewritten = RewriteCall(*call, *this)) return Normalize(std::move(rewritten));
    }
    if (!call->ty) {
      ir::Unfinished(*call).ty = InferCallType(*call, *this);
      if (call->ty->partial()) call = ir::Finish(ir::Call(*call));
    }
    if (options_.verify) Verify(*call, target);
    return std::move(call);
  });
}

void RelaxBuilder::Verify(const ir::Call& call, const Target* annotated) const {
  if (std::ranges::any_of(call.args, HoldsOmittedData)) return;
  if (annotated != nullptr) CheckAnnotation(*annotated, *InferCallType(call, *this));
  ValidateCall(call, *this);
}

void RelaxBuilder::CheckAnnotation(const Target& target, const Type& actual) const {
  if (CheckSubtype(*target.annotation, actual, *this) != dialect::Subtyping::kDisjoint) return;
  throw Error(codes::kTypeMismatch,
              fmt::format("the annotation says `{}`, but the value is `{}`",
                          dialect::Describe(*target.annotation), dialect::Describe(actual)),
              target.annotation_span);
}

Ref<Type> RelaxBuilder::TypeOfBinding(const Expr& value, const Target& target) const {
  if (!target.annotation || target.annotation == value.ty) return value.ty;
  if (value.ty->Is<ir::UnknownType>()) return target.annotation;
  // TVM drops the annotation of a call that it has to rebuild.
  if (options_.verbatim ? options_.verify : !value.Is<ir::Call>())
    CheckAnnotation(target, *value.ty);
  // The text of an opaque function's type leaves out how its calls are typed.
  const bool says_less = IsOpaqueFunction(*target.annotation) && IsOpaqueFunction(*value.ty);
  return options_.verbatim && !says_less ? target.annotation : value.ty;
}

Ref<Expr> RelaxBuilder::Splice(const ir::SeqExpr& macro) {
  const auto is_dataflow_var = [](const ir::Var& var) { return var.kind() == Kind::kDataflowVar; };
  for (const Ref<ir::BindingBlock>& block : macro.blocks) {
    if (in_dataflow() && block->kind() == Kind::kBindingBlock &&
        ir::UsesVar(*block, is_dataflow_var)) {
      throw Error(codes::kInvalidStatement,
                  "a macro's bindings stand outside the dataflow block, so they cannot use its "
                  "variables",
                  macro.span());
    }
    CloseBlock();
    sequences_.back().blocks.push_back(block);
  }
  return NormalizeArgument(macro.body);
}

}  // namespace tvmscript::build
