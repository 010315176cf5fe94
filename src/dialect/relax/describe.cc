#include <fmt/core.h>

#include <array>

#include "dialect/relax/sizes.h"
#include "tvmscript/dialect/relax_devices.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::dialect {
namespace {

using ir::Kind;

/// Messages stay short: what lies beyond this many characters of a part is left out.
constexpr size_t kLongestPart = 200;
/// An expression higher than this is left out too, since shared operands can make it huge.
constexpr uint16_t kHighestExpression = 16;

void Append(std::string& list, const std::string& item) {
  if (!list.empty()) list += ", ";
  list += item;
}

template <class Node>
std::string Join(std::span<const ir::Ref<Node>> items) {
  std::string list;
  for (const auto& item : items) {
    if (list.size() > kLongestPart) return list + ", ...";
    Append(list, Describe(*item));
  }
  return list;
}

std::string_view InfixSymbol(Kind kind) {
  static constexpr auto kSymbols =
      std::to_array<std::pair<Kind, std::string_view>>({{Kind::kAdd, "+"},
                                                        {Kind::kSub, "-"},
                                                        {Kind::kMul, "*"},
                                                        {Kind::kFloorDiv, "//"},
                                                        {Kind::kFloorMod, "%"},
                                                        {Kind::kLT, "<"},
                                                        {Kind::kLE, "<="},
                                                        {Kind::kEQ, "=="}});
  for (const auto& [candidate, symbol] : kSymbols) {
    if (candidate == kind) return symbol;
  }
  return {};
}

std::string DescribeOperand(const ir::Expr& operand) {
  return InfixSymbol(operand.kind()).empty() ? Describe(operand) : "(" + Describe(operand) + ")";
}

std::string Quoted(const ir::PrimType& type) {
  return type.dtype.is_unknown() ? "?" : "\"" + type.dtype.Name() + "\"";
}

std::string TensorParts(const ir::TensorType& tensor) {
  std::string parts = tensor.shape ? Describe(*tensor.shape) : "";
  if (tensor.dtype) Append(parts, (tensor.shape ? "" : "dtype=") + Quoted(*tensor.dtype));
  if (!tensor.shape && tensor.ndim != ir::kAnyRank)
    Append(parts, fmt::format("ndim={}", tensor.ndim));
  if (const ir::VDevice* device = tensor.vdevice.get(); device != nullptr && device->target) {
    Append(parts, fmt::format("vdevice=\"{}:{}:{}\"", device->target->kind_name(),
                              device->vdevice_id, device->memory_scope));
  }
  return parts;
}

std::string Applied(std::string_view name, const std::string& parts) {
  return parts.empty() ? std::string(name) : fmt::format("{}({})", name, parts);
}

}  // namespace

std::string relax::DescribeSizes(std::span<const Size> sizes) {
  return "(" + Join(sizes) + (sizes.size() == 1 ? ",)" : ")");
}

std::string Describe(const ir::Expr& size) {
  if (const auto* constant = size.As<ir::IntImm>()) return std::to_string(constant->value);
  if (const auto* constant = size.As<ir::FloatImm>()) return fmt::format("{}", constant->value);
  if (const auto* var = size.As<ir::Var>()) return var->name;
  if (const auto* shape = size.As<ir::ShapeExpr>()) return relax::DescribeSizes(shape->values());
  if (size.Is<ir::UnknownExpr>()) return "?";
  if (size.height() > kHighestExpression) return "...";
  if (const std::string_view symbol = InfixSymbol(size.kind()); !symbol.empty()) {
    const auto& binary = size.To<ir::Binary>();
    return fmt::format("{} {} {}", DescribeOperand(*binary.a), symbol, DescribeOperand(*binary.b));
  }
  std::string_view name = ir::KindName(size.kind());
  std::string operands;
  ir::ForEachChild(size, [&](const ir::Object& child) {
    if (const auto* op = child.As<ir::Op>()) {
      name = op->name;
    } else if (child.Is<ir::Expr>() && operands.size() <= kLongestPart) {
      Append(operands, Describe(child.To<ir::Expr>()));
    }
  });
  return fmt::format("T.{}({})", name, operands);
}

std::string Describe(const ir::Type& type) {
  if (const auto* tensor = type.As<ir::TensorType>())
    return Applied("R.Tensor", TensorParts(*tensor));
  if (const auto* tuple = type.As<ir::TupleType>()) {
    return Applied("R.Tuple", Join<ir::Type>(tuple->fields));
  }
  if (const auto* shape = type.As<ir::ShapeType>()) {
    if (shape->has_values) return "R.Shape([" + Join<ir::Expr>(shape->values) + "])";
    return shape->ndim == ir::kAnyRank ? "R.Shape" : fmt::format("R.Shape(ndim={})", shape->ndim);
  }
  if (const auto* scalar = type.As<ir::ScalarType>()) {
    return Applied("R.Prim",
                   scalar->value ? "value=" + Describe(*scalar->value) : Quoted(*scalar->dtype));
  }
  if (const auto* tensor = type.As<ir::DTensorType>()) {
    return fmt::format("R.DTensor({}, placement=\"{}\")", TensorParts(*tensor->tensor_ty),
                       PlacementText(*tensor->placement));
  }
  if (const auto* function = type.As<ir::FuncType>()) {
    if (function->opaque) return "R.Callable";
    return fmt::format("R.Callable([{}], {}{})", Join<ir::Type>(function->params),
                       Describe(*function->ret), function->purity ? "" : ", False");
  }
  if (const auto* scalar = type.As<ir::PrimType>()) return "T." + scalar->dtype.Name();
  if (type.Is<ir::AnyType>()) return "R.Any";
  if (type.Is<ir::UnknownType>()) return "?";
  if (type.Is<ir::BufferType>()) return "T.Buffer";
  return type.Is<ir::PointerType>() ? "T.handle" : std::string(ir::KindName(type.kind()));
}

}  // namespace tvmscript::dialect
