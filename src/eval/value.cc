#include "value.h"

#include "builtin.h"
#include "traversal.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::eval {
namespace {

std::string DescribeNode(const ir::Object& node) {
  if (const auto* var = node.As<ir::Var>(); var != nullptr && var->is_buffer()) return "a buffer";
  if (const auto* expr = node.As<ir::Expr>()) {
    if (expr->is_prim()) return "an expression of type `" + expr->dtype().Name() + "`";
    if (expr->ty.As<ir::PointerType>() != nullptr) return "a pointer";
    if (expr->ty.As<ir::TensorType>() != nullptr) return "a tensor";
    return expr->ty ? "a non-scalar expression" : "a Relax expression that is not bound to a name";
  }
  if (node.Is<ir::TensorRegion>()) return "a region of a buffer";
  if (node.Is<ir::Type>()) return "a type";
  return "an object of type `" + std::string(ir::KindName(node.kind())) + "`";
}

/// A loop can nest lists to any depth, so the cells that one frees wait their turn.
void Free(Cell* cell) {
  constexpr int kDeepest = 256;
  static thread_local int depth = 0;
  static thread_local std::vector<Cell*>* waiting = nullptr;
  if (depth >= kDeepest) return waiting->push_back(cell);
  std::vector<Cell*> own;
  if (depth++ == 0) waiting = &own;
  delete cell;
  while (!own.empty()) {
    const Cell* next = own.back();
    own.pop_back();
    delete next;
  }
  if (--depth == 0) waiting = nullptr;
}

const Origin* FindUnknownWithin(const Value& value, uint32_t depth, uint64_t& steps) {
  if (value.is_unknown()) return &value.origin();
  // A list can hold one part many times over.
  if (++steps > limits::kEvaluationSteps) Fail(codes::kLimitExceeded, "this value is too large");
  if (value.cell() == nullptr) return nullptr;
  CheckNesting(depth);
  const Origin* found = nullptr;
  const auto search = [&](const Value& part) {
    if (found == nullptr) found = FindUnknownWithin(part, depth + 1, steps);
  };
  if (const auto* sequence = value.As<Sequence>()) {
    for (const Value& item : sequence->items) search(item);
  } else if (const auto* dict = value.As<Dict>()) {
    for (const auto& [key, item] : dict->entries) {
      search(key);
      search(item);
    }
  } else if (const auto* slice = value.As<Slice>()) {
    for (const Value* part : {&slice->lower, &slice->upper, &slice->step}) search(*part);
  }
  return found;
}

}  // namespace

Value Cell::Attribute(Interpreter& /*interpreter*/, std::string_view name) {
  Fail(codes::kUndefinedMember, "{} has no attribute `{}`", Describe(), name);
}

Value Cell::Subscript(Interpreter& /*interpreter*/, const Value& /*index*/) {
  Fail(codes::kTypeMismatch, "{} cannot be indexed", Describe());
}

Value Cell::Call(Interpreter& /*interpreter*/, Arguments& /*arguments*/) {
  Fail(codes::kInvalidCall, "{} cannot be called", Describe());
}

Value Value::Tuple(std::vector<Value> items) { return New<Sequence>(std::move(items), false); }
Value Value::List(std::vector<Value> items) { return New<Sequence>(std::move(items), true); }

void Value::Retain() const {
  if (tag_ == Tag::kCell) {
    ++payload_.cell->references_;
  } else {
    static_cast<void>(ir::Ref<ir::Object>(payload_.node).Detach());
  }
}

void Value::Release() const {
  if (tag_ == Tag::kNode) {
    ir::Ref<ir::Object>::Adopt(payload_.node);
  } else if (--payload_.cell->references_ == 0) {
    Free(payload_.cell);
  }
}

std::string Value::Describe() const {
  switch (tag_) {
    case Tag::kUnbound:
    case Tag::kNone:
      return "`None`";
    case Tag::kBool:
      return "a bool";
    case Tag::kInt:
    case Tag::kBigInt:
      return "an int";
    case Tag::kFloat:
      return "a float";
    case Tag::kText:
      return "a string";
    case Tag::kDType:
      return "the dtype `T." + dtype().Name() + "`";
    case Tag::kNamespace:
      return "the module `" + space().path + "`";
    case Tag::kBuiltin:
      return "the function `" + builtin().name + "`";
    case Tag::kUnknown:
      return "an unknown value";
    case Tag::kNode:
      return DescribeNode(*payload_.node);
    case Tag::kCell:
      break;
  }
  return payload_.cell->Describe();
}

const Origin* FindUnknown(const Value& value) {
  uint64_t steps = 0;
  return FindUnknownWithin(value, 0, steps);
}

}  // namespace tvmscript::eval
