#include "library/revise.h"

#include <algorithm>

#include "library/depth.h"
#include "library/entries.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/build/buffers.h"
#include "tvmscript/dialect/effects.h"
#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/update.h"
#include "tvmscript/json/admit.h"
#include "tvmscript/library/convert.h"

namespace tvmscript {
namespace {

using ir::Expr;
using ir::Kind;
using ir::Object;
using ir::Ref;

/// The same scalar expression from its typed constructor, or null for any other node.
Ref<Expr> Rebuilt(const Object& node) {
  if (const auto* e = node.As<ir::Binary>()) return arith::Exact(e->kind(), e->a, e->b);
  if (const auto* e = node.As<ir::Unary>()) return arith::Exact(e->kind(), e->a);
  if (const auto* e = node.As<ir::Cast>()) return arith::Cast(e->dtype(), e->value);
  if (const auto* e = node.As<ir::Select>())
    return arith::Select(e->condition, e->true_value, e->false_value);
  if (const auto* e = node.As<ir::Ramp>()) return arith::Ramp(e->base, e->stride, e->lanes);
  if (const auto* e = node.As<ir::Broadcast>()) return arith::Broadcast(e->value, e->lanes);
  if (const auto* e = node.As<ir::Shuffle>()) return arith::Shuffle(e->vectors, e->indices);
  if (const auto* e = node.As<ir::Let>()) return arith::Let(e->var, e->value, e->body);
  if (const auto* e = node.As<ir::IntImm>()) return arith::IntImm(e->dtype(), e->value);
  if (const auto* e = node.As<ir::FloatImm>()) return arith::FloatImm(e->dtype(), e->value);
  if (const auto* e = node.As<ir::StringImm>()) return ir::StringImm::Of(e->value);
  const auto* load = node.As<ir::TensorLoad>();
  if (load == nullptr) return nullptr;
  if (!load->source->is_buffer())
    Fail(codes::kTypeMismatch, "`{}` is not a buffer", load->source->name);
  return build::Load(load->source, load->indices, load->predicate);
}

template <class T>
ir::List<ir::Type> TypesOf(const ir::List<T>& values) {
  ir::List<ir::Type> types;
  for (const Ref<T>& value : values) {
    if (!value->ty) Fail(codes::kTypeMismatch, "{} has no type yet", Describe(value.get()));
    types.push_back(value->ty);
  }
  return types;
}

/// The type that follows from the other fields, or else the one that the node has.
Ref<ir::Type> TypeOf(const Expr& node, dialect::Version version) {
  if (const Ref<Expr> rebuilt = Rebuilt(node)) return rebuilt->ty;
  if (const auto* tuple = node.As<ir::Tuple>())
    return ir::Make<ir::TupleType>(TypesOf(tuple->fields));
  if (const auto* item = node.As<ir::TupleGetItem>()) {
    const auto* type = item->tuple_value->ty.As<ir::TupleType>();
    const bool has_item = type != nullptr && static_cast<size_t>(item->index) < type->fields.size();
    return has_item ? type->fields[item->index] : ir::AnyType::Get();
  }
  if (const auto* scalar = node.As<ir::PrimValue>())
    return ir::Make<ir::ScalarType>(ir::PrimType::Get(scalar->value->dtype()), scalar->value);
  if (const auto* function = node.As<ir::Function>())
    return ir::Make<ir::FuncType>(TypesOf(function->params), function->ret_ty, function->is_pure);
  const auto* function = node.As<ir::PrimFunc>();
  if (function == nullptr) return node.ty;
  const bool is_pure = OnStackFor(function->body.get(), [&] { return dialect::IsPure(*function); });
  return dialect::PrimFuncType(function->params, function->ret_type.get(), is_pure, version);
}

void Flatten(ir::SeqStmt& sequence) {
  const auto is_sequence = [](const Ref<ir::Stmt>& item) { return item->Is<ir::SeqStmt>(); };
  if (std::ranges::none_of(sequence.seq, is_sequence)) return;
  ir::List<ir::Stmt> flat;
  for (const Ref<ir::Stmt>& item : sequence.seq) {
    const auto* inner = item.As<ir::SeqStmt>();
    if (inner != nullptr) flat.insert(flat.end(), inner->seq.begin(), inner->seq.end());
    if (inner == nullptr) flat.push_back(item);
  }
  sequence.seq = std::move(flat);
}

void RequireDType(const Expr& value, ir::DataType wanted, std::string_view field) {
  if (!value.is_prim() || value.dtype().element().Agrees(wanted.element())) return;
  Fail(codes::kTypeMismatch, "`{}` must be of type `{}`, not `{}`", field, wanted.Name(),
       value.dtype().Name());
}

/// As in TVM, a constant takes the variable's dtype, and no other bound may be wider than that.
void FitLoop(ir::For& loop) {
  const ir::DataType counter = DTypeOf(loop.loop_var.get());
  const auto fit = [&](const Expr* value, std::string_view field) {
    if (value == nullptr || value->partial()) return;
    const ir::DataType dtype = DTypeOf(value);
    if (!dtype.is_scalar() || !dtype.is_integer())
      Fail(codes::kTypeMismatch, "`{}` must be a scalar integer, not of type `{}`", field,
           dtype.Name());
    if (!counter.is_unknown() && dtype.bits > counter.bits && !value->Is<ir::IntImm>())
      Fail(codes::kTypeMismatch, "`{}` is of type `{}`, which is wider than the variable's `{}`",
           field, dtype.Name(), counter.Name());
  };
  fit(loop.loop_var.get(), "loop_var");
  for (const auto& [bound, field] : {std::pair(&loop.min, "min"), std::pair(&loop.extent, "extent"),
                                     std::pair(&loop.step, "step")}) {
    fit(bound->get(), field);
    if (bound->As<ir::IntImm>() != nullptr && !counter.is_unknown() &&
        !(*bound)->dtype().Agrees(counter))
      *bound = ToExpr(Const(*bound, counter));
  }
}

void Derive(Object& node, dialect::Version version) {
  if (const auto* loop = node.As<ir::For>()) FitLoop(ir::Unfinished(*loop));
  if (const auto* expr = node.As<Expr>()) ir::Unfinished(*expr).ty = TypeOf(*expr, version);
  if (const auto* sequence = node.As<ir::SeqStmt>()) Flatten(ir::Unfinished(*sequence));
  if (const auto* store = node.As<ir::BufferStore>();
      store != nullptr && store->buffer->is_buffer())
    RequireDType(*store->value, store->buffer->buffer().dtype->dtype, "value");
}

/// One statement for a list of them.
Ref<Object> Sequenced(const ir::Array& statements) {
  ir::SeqStmt sequence;
  for (const Ref<Object>& item : statements.items)
    sequence.seq.emplace_back(&Node(item).To<ir::Stmt>());
  if (sequence.seq.empty()) return ir::Make<ir::Evaluate>(ir::IntImm::Get(ir::kInt32, 0));
  if (sequence.seq.size() == 1) return sequence.seq[0];
  Flatten(sequence);
  return ir::Finish(std::move(sequence));
}

Ref<Object> Coerced(ir::KindRange kinds, const Node& value, ir::DataType like) {
  const Object& node = value.To();
  const bool is_name = node.Is<ir::String>() || node.Is<ir::DataTypeValue>();
  if (kinds.Contains(Kind::kPrimType) && is_name) return ir::PrimType::Get(ToDataType(value));
  if (kinds.Contains(Kind::kSeqStmt) && node.Is<ir::Array>())
    return Sequenced(node.To<ir::Array>());
  if (kinds.Contains(Kind::kVar) && node.Is<ir::IterVar>()) return ToExpr(value);
  if (!kinds.Contains(Kind::kIntImm) || !IsPlain(node)) return nullptr;
  if (is_name || like.code == ir::DataType::Code::kHandle) return ToExpr(value);
  return Const(value, like).Take();
}

}  // namespace

ir::DataType DTypeOf(const Object* node) {
  const auto* expr = node != nullptr ? node->As<Expr>() : nullptr;
  return expr != nullptr && expr->is_prim() ? expr->dtype() : ir::DataType::Void();
}

Ref<Object> Fitted(Kind kind, const ir::FieldInfo& field, Node value, ir::DataType like) {
  const ir::KindRange kinds = field.access->kinds;
  if (kind == Kind::kGenericConst && field.name == "value" && value.As<ir::String>() != nullptr)
    return ir::Make<ir::DataTypeValue>(ToDataType(value));
  if (!value) {
    const bool holds_data = kinds.first == Kind::kBool;
    if (field.type == ir::FieldType::kNode || holds_data || json::MayBeNull(kind, field))
      return nullptr;
  } else if (kinds.Contains(value.get()->kind())) {
    if (HoldsMap(field) && kind != Kind::kAttrs && value.size() == 0) return nullptr;
    return std::move(value).Take();
  } else if (Ref<Object> coerced = Coerced(kinds, value, like)) {
    return coerced;
  }
  Fail(codes::kTypeMismatch, "`{}` of `{}` takes `{}`, not {}", field.name, ir::KindName(kind),
       ClassOf(kinds).name, Describe(value.get()));
}

Ref<Object> Revise(Ref<Object> node, dialect::Version version, FunctionRef<void(Object&)> change) {
  const Kind kind = node->kind();
  bool is_changed = false;
  try {
    return json::Admit(ir::Update(std::move(node), [&](Object& draft) {
      change(draft);
      is_changed = true;
      json::CheckFields(draft);
      Derive(draft, version);
    }));
  } catch (const Error& error) {
    if (!is_changed || error.code() == codes::kLimitExceeded) throw;
    Fail(codes::kTypeMismatch, "this `{}` cannot be built: {}", ir::KindName(kind), error.what());
  }
}

}  // namespace tvmscript
