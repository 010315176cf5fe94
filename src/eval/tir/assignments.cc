// What `x = e` means in each version: a name, a binding, a new scalar or a store.

#include "../convert.h"
#include "../edit_recording.h"
#include "../live/captured.h"
#include "../operators.h"
#include "../python/objects.h"
#include "../symbols.h"
#include "buffers.h"
#include "frames.h"
#include "statements.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/build/buffers.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/differences.h"
#include "tvmscript/dialect/intrinsics.h"

namespace tvmscript::eval {
namespace {

using ir::Expr;
using ir::Ref;
using ir::Var;
using syntax::Kind;

void NameVariable(Interpreter& in, const Var& var, std::string_view name, Span span) {
  // Until 0.25, every variable among a buffer's strides is renamed after the buffer.
  if (var.is_buffer() && !HasUnifiedTypes(in.version) && !in.is_dump) {
    for (const Ref<Expr>& stride : var.buffer().strides) {
      if (const auto* symbol = stride.As<Var>()) NameOwn(in, *symbol, "");
    }
  }
  NameOwn(in, var, name);
  PlaceOwn(in, var, span);
}

/// TVM declares a variable that is used before or beyond its definition, as in `n = T.int32()`, and
/// then prints the definition under the same name. In a dump, the two are therefore one variable.
Value Reunited(const Interpreter& in, const Node& name, const Value& defined) {
  const Value* current = in.is_dump ? in.context.scope->Find(in.Id(name)) : nullptr;
  const auto* declared = current != nullptr ? current->As<Var>() : nullptr;
  const auto* fresh = defined.As<Var>();
  return declared != nullptr && fresh != nullptr && in.context.tir->Adopt(*declared, *fresh)
             ? *current
             : defined;
}

Ref<Expr> Zero() { return ir::IntImm::Get(ir::kInt32, 0); }

/// Emits `var = value` with a new variable.
Ref<Var> BindNew(Interpreter& in, Ref<ir::Type> type, Ref<Expr> value, Span span) {
  Ref<Var> var = ir::Make<Var>(std::move(type));
  Emit(in, build::Bind(var, std::move(value)), span);
  return var;
}

/// A tuple that is written out is one value, where a `T.let` binds it.
Ref<Expr> ToExprOrTuple(Interpreter& in, Value value) {
  const auto* sequence = value.As<Sequence>();
  if (sequence == nullptr) return ToExpr(in, std::move(value));
  const Interpreter::Nested nested(in);
  // Each item takes a field and a type.
  in.Step(2 * sequence->items.size());
  ir::List<Expr> fields;
  ir::List<ir::Type> types;
  for (const Value& item : sequence->items)
    types.push_back(TypeOfValue(in, *fields.emplace_back(ToExprOrTuple(in, item))));
  return ir::Make<ir::Tuple>(ir::Make<ir::TupleType>(std::move(types)), std::move(fields));
}

/// Whether assigning the variable only names it.
bool IsFresh(const Interpreter& in, const Var& var) {
  if (var.is_buffer() || var.name.empty()) return true;
  for (const Scope* scope = in.context.scope.get(); scope != nullptr; scope = scope->parent.get()) {
    if (scope->Holds(var)) return false;
  }
  return true;
}

/// What `name = value` binds, for a value that is an expression.
Value BindExpression(Interpreter& in, std::string_view name, Ref<Expr> value, Span span) {
  if (HasMutableScalars(in.version) && value->is_prim() && !value->Is<ir::StringImm>() &&
      (!value->dtype().is_handle() || HasMutablePointers(in.version))) {
    const Ref<Var> scalar = AllocateScalar(in, value->dtype(), "local", span);
    NameVariable(in, *scalar, name, span);
    Emit(in, build::Store(scalar, std::move(value), {Zero()}), span);
    return build::ScalarElement(scalar);
  }
  Ref<Var> var = BindNew(in, TypeOfValue(in, *value), value, span);
  NameVariable(in, *var, name, span);
  return var;
}

void CheckRenaming(const Interpreter& in, const Var& var, std::string_view name,
                   const Value& value) {
  if (!RejectsBufferAliases(in.version) || !var.is_buffer() || value.As<Var>() == nullptr) return;
  if (!var.name.empty() && var.name != name && RejectsPrintedForms(in)) {
    Fail(codes::kInvalidStatement,
         "TVM 0.25 cannot give the buffer `{}` a second name; use `T.meta_var`", var.name);
  }
}

/// What `name = value` binds.
Value BindValue(Interpreter& in, std::string_view name, Value value, Span span) {
  if (const auto* meta = value.As<MetaVar>()) return meta->value;
  if (const auto* sequence = value.As<Sequence>()) {
    const Interpreter::Nested nested(in);
    in.Step(sequence->items.size());
    for (size_t i = 0; i < sequence->items.size(); ++i)
      BindValue(in, std::string(name) + "_" + std::to_string(i), sequence->items[i], span);
    return value;
  }
  if (auto* object = value.As<Instance>(); object != nullptr && object->is_meta()) {
    object->Name(in, name);
    return value;
  }
  if (auto* frame = value.As<FrameValue>()) {
    value = frame->EnterForTheRest(in);
    if (const auto* var = value.As<Var>()) NameVariable(in, *var, name, span);
    return value;
  }
  const auto* var = value.As<Var>();
  if (const auto* axis = value.As<ir::IterVar>()) var = axis->var.get();
  // `T.local_scalar` gives the element of a buffer that has no name yet.
  if (const auto* load = value.As<ir::TensorLoad>();
      load != nullptr && load->source->name.empty() && dialect::IsScalar(load->source->buffer())) {
    var = load->source.get();
  }
  if (var != nullptr && (value.As<Var>() == nullptr || IsFresh(in, *var))) {
    CheckRenaming(in, *var, name, value);
    NameVariable(in, *var, name, span);
    return value;
  }
  if (value.is_text() && HasMutableScalars(in.version) && RejectsPrintedForms(in))
    Fail(codes::kTypeMismatch, "a string cannot be assigned in a prim_func; use `T.meta_var`");
  // Whatever gave an unknown value may have emitted statements too.
  if (value.is_unknown()) Emit(in, ir::Make<ir::UnknownStmt>(), span);
  if (value.is_unknown() || value.As<ir::Layout>() != nullptr ||
      (value.As<ir::TensorRegion>() != nullptr && HasMutableScalars(in.version)))
    return value;
  return BindExpression(in, name, ToExpr(in, std::move(value)), span);
}

/// The one-element buffer that an assignment to a name with this value stores to, or null.
const Var* StoreTarget(const Value& current) {
  const auto* load = current.As<ir::TensorLoad>();
  const Var* buffer = load != nullptr ? load->source.get() : current.As<Var>();
  if (buffer == nullptr || !buffer->is_buffer()) return nullptr;
  const ir::List<Expr>& shape = buffer->buffer().shape;
  return shape.size() == 1 && ir::IsConstant(*shape[0], 1) ? buffer : nullptr;
}

bool IsStorable(const Value& value) {
  const auto* expr = value.As<Expr>();
  if (expr == nullptr) return value.is_number() || value.is_unknown();
  const auto* buffer = expr->ty.As<ir::BufferType>();
  return buffer == nullptr ||
         (dialect::IsScalar(*buffer) && expr->Is<Var>() && !expr->To<Var>().name.empty());
}

/// `n = T.int32()` after the signature has made `n`. Null if that is not the case.
Ref<Var> Redeclared(const Interpreter& in, const Node& name, const Value& value) {
  const auto* var = value.As<Var>();
  if (var == nullptr || !var->name.empty() || !var->is_prim() || in.context.symbols == nullptr)
    return nullptr;
  Ref<Var> symbol = in.context.symbols->Find(in.Id(name));
  const Value* current = symbol ? in.context.scope->Find(in.Id(name)) : nullptr;
  if (current == nullptr || current->As<Var>() != symbol.get()) return nullptr;
  if (symbol->ty != var->ty) {
    Fail(codes::kTypeMismatch, "`{}` is `{}` in the signature, but is declared as `{}`",
         symbol->name, symbol->dtype().Name(), var->dtype().Name());
  }
  return symbol;
}

/// TVM lets an inner block shadow a name, but no block bind one twice. Its dumps do not keep to
/// that.
void CheckRebinding(Interpreter& in, const Node& name, const Value& value) {
  const Value* current = in.is_dump ? nullptr : in.context.scope->Find(in.Id(name));
  if (current == nullptr || current->is_unknown() || value.is_unknown() ||
      !in.context.scope->BoundInBlock(in.Id(name)))
    return;
  const auto* node = value.As<ir::Object>();
  if (node != nullptr ? node == current->As<ir::Object>()
                      : current->As<ir::Object>() == nullptr &&
                            IsTruthy(PythonBinary(in, syntax::Op::kEq, *current, value))) {
    return;
  }
  in.Report(codes::kInvalidStatement, name.span,
            "`" + std::string(in.Spelling(name)) +
                "` is already defined in this scope; give the new value another name");
}

/// Binds `name` to what `work` gives, or after a mistake to an unknown value.
void BindGuarded(Interpreter& in, const Node& name, Span span, FunctionRef<Value()> work) {
  Value value;
  try {
    value = work();
  } catch (const Error& error) {
    value = in.Report(error, span);
  }
  CheckRebinding(in, name, value);
  in.Bind(name, std::move(value));
}

Effect EffectOf(const Value& given, bool is_computed, const Value& bound) {
  if (given.is_unknown()) return Effect::kUnknown;
  if (const auto* sequence = given.As<Sequence>()) {
    const bool binds = std::ranges::any_of(sequence->items, [](const Value& item) {
      const auto* var = item.As<Var>();
      return var != nullptr ? !var->is_buffer() : IsStorable(item) || item.is_text();
    });
    return binds ? Effect::kBindsItems : Effect::kNames;
  }
  const bool is_value = is_computed || given.is_text() || given.As<ir::TensorRegion>() != nullptr;
  return is_value && bound.As<ir::Object>() != given.As<ir::Object>() ? Effect::kBinds
                                                                      : Effect::kNames;
}

void Assign(Interpreter& in, const Node& target, Value value, Span span) {
  if (target.kind == Kind::kSubscript) return StoreItem(in, target, std::move(value), span);
  if (HasMutableScalars(in.version) &&
      (target.kind == Kind::kName || target.kind == Kind::kAttribute) && IsStorable(value)) {
    const Value current = target.kind == Kind::kName ? in.Lookup(in.Id(target)) : Eval(in, target);
    if (const Var* buffer = StoreTarget(current)) {
      if (in.names != nullptr && target.kind == Kind::kName) RecordUse(in, target, current);
      return Emit(in, build::Store(buffer, ToExpr(in, std::move(value)), {Zero()}), span);
    }
    if (current.is_unknown() && target.kind == Kind::kAttribute)
      return Emit(in, ir::Make<ir::UnknownStmt>(), span);
  }
  Unpack(in, target, std::move(value), [&](const Node& name, Value part) {
    if (name.kind != Kind::kName)
      Fail(codes::kInvalidStatement, "only a name or an element of a buffer can be assigned to");
    BindGuarded(in, name, span, [&]() -> Value {
      if (Ref<Var> symbol = Redeclared(in, name, part)) return symbol;
      const auto* var = part.As<Var>();
      const bool is_computed = var != nullptr ? !var->name.empty() : IsStorable(part);
      // TVM makes a scalar of an unknown number too, which a later assignment may change.
      if (part.is_unknown() && HasMutableScalars(in.version)) part = Value::Unknown(part.origin());
      const Value given = EditSink(in) != nullptr ? part : Value();
      Value bound =
          Reunited(in, name, BindValue(in, in.Spelling(name), std::move(part), name.span));
      if (given.is_bound())
        RecordAssignment(in, name, EffectOf(given, is_computed, bound), given, bound);
      if (is_computed) RecordShadowing(in, name, bound);
      return bound;
    });
  });
}

/// `x: T.int32 = e` from 0.25 on, with or without the value.
Value DeclareScalar(Interpreter& in, const ir::Type& type, Value value, const Node& statement) {
  const auto* prim = type.As<ir::PrimType>();
  if (prim == nullptr ||
      (prim->dtype.is_handle() && (!HasMutablePointers(in.version) || RejectsPrintedForms(in))))
    Fail(codes::kTypeMismatch, "only a number can be a mutable variable; write `T.let[...]`");
  const Ref<Var> scalar = AllocateScalar(in, prim->dtype, "local", statement.span);
  NameVariable(in, *scalar, in.Spelling(statement[0]), statement[0].span);
  if (value.is_bound())
    Emit(in, build::Store(scalar, ToExpr(in, std::move(value)), {Zero()}), statement.span);
  return build::ScalarElement(scalar);
}

Value Declare(Interpreter& in, const Node& statement, Value annotation, Value value) {
  const std::string_view name = in.Spelling(statement[0]);
  if (annotation.is_unknown()) return annotation;
  if (const auto* array = annotation.As<ArrayAnnotation>()) {
    if (value.is_bound()) Fail(codes::kInvalidStatement, "a local buffer takes no initial value");
    return BindValue(in, name,
                     Allocate(in, {.shape = array->shape, .dtype = array->dtype, .scope = "local"},
                              statement.span),
                     statement[0].span);
  }
  const auto* let = annotation.As<LetAnnotation>();
  Ref<ir::Type> type = let != nullptr ? let->type : ToType(in, std::move(annotation));
  if (let == nullptr && HasMutableScalars(in.version))
    return DeclareScalar(in, *type, std::move(value), statement);
  if (!value.is_bound()) Fail(codes::kInvalidStatement, "`{}` needs a value", name);
  if (let != nullptr && !type && value.As<ir::TensorRegion>() != nullptr &&
      HasSliceLoads(in.version))
    Fail(codes::kTypeMismatch, "`T.let` needs the type of a slice, as in `T.let[T.float32x4]`");
  Ref<Expr> expr =
      HasTypeVars(in.version) ? ToExprOrTuple(in, std::move(value)) : ToExpr(in, std::move(value));
  if (!type && HasMutablePointers(in.version) && expr->dtype().is_handle())
    type = dialect::HandleType(in.version);
  if (!type) type = TypeOfValue(in, *expr);
  Ref<Var> var = BindNew(in, std::move(type), std::move(expr), statement.span);
  NameVariable(in, *var, name, statement[0].span);
  return var;
}

}  // namespace

Ref<ir::Type> TypeOfValue(const Interpreter& in, const Expr& value) {
  if (!value.ty) Fail(codes::kTypeMismatch, "a Relax expression cannot stand in a prim_func");
  const bool is_handle = !HasUnifiedTypes(in.version) && value.Is<ir::StringImm>();
  return is_handle ? dialect::HandleType(in.version) : value.ty;
}

Ref<Var> Declared(const Interpreter& in, Ref<Var> var) {
  const bool in_body = in.context.tir != nullptr && in.context.symbols != nullptr &&
                       !in.context.symbols->in_signature();
  if (in.is_dump && in_body) in.context.tir->NoteDeclared(var);
  return var;
}

Value LetAnnotation::Subscript(Interpreter& in, const Value& index) {
  return Value::New<LetAnnotation>(ToType(in, index));
}

void RunTirAssignment(Interpreter& in, const Node& statement) {
  const Node& target = statement[0];
  if (statement.kind == Kind::kAnnotated) {
    if (target.kind != Kind::kName) Fail(codes::kInvalidStatement, "only a name can be annotated");
    Value value = statement[2].present() ? Eval(in, statement[2]) : Value();
    return BindGuarded(in, target, statement.span, [&] {
      const Value given = EditSink(in) != nullptr ? value : Value();
      Value declared = Declare(in, statement, Eval(in, statement[1]), std::move(value));
      if (given.is_bound()) RecordAssignment(in, target, Effect::kBinds, given, declared);
      if (statement[2].present()) RecordShadowing(in, target, declared);
      return declared.is_unknown() ? Value::Unknown(declared.origin()) : declared;
    });
  }
  if (statement.kind == Kind::kAugmented) {
    Value current = Eval(in, target);
    if (current.is_unknown() && target.kind != Kind::kName) {
      Eval(in, statement[1]);
      return Emit(in, ir::Make<ir::UnknownStmt>(), statement.span);
    }
    return Assign(in, target,
                  ApplyBinary(in, statement.op, std::move(current), Eval(in, statement[1])),
                  statement.span);
  }
  Value value = Eval(in, statement.back());
  if (statement.count == 2) return Assign(in, target, std::move(value), statement.span);
  const Value unknown =
      in.Report(codes::kInvalidStatement, statement.span, "TIR assigns to one target at a time");
  for (const Node& each : statement.children().first(statement.count - 1))
    Assign(in, each, unknown, statement.span);
}

void BindFrameResult(Interpreter& in, const Node& target, Value result) {
  if (result.is_unknown()) result = Value::Unknown(result.origin());
  if (result.As<Var>() != nullptr && target.kind == Kind::kTuple) {
    result = in.Report(codes::kTypeMismatch, target.span,
                       "there is one variable here, and it needs one name");
  }
  Unpack(in, target, std::move(result), [&](const Node& name, Value part) {
    if (name.kind != Kind::kName) {
      in.Report(codes::kInvalidStatement, name.span, "only a name can stand here");
      return;
    }
    BindGuarded(in, name, name.span, [&] {
      if (part.is_none())
        Fail(codes::kInvalidStatement, "this scope gives no value for `{}`", in.Spelling(name));
      const auto* var = part.As<Var>();
      if (var == nullptr) return BindValue(in, in.Spelling(name), std::move(part), name.span);
      NameVariable(in, *var, in.Spelling(name), name.span);
      return Reunited(in, name, part);
    });
  });
}

}  // namespace tvmscript::eval
