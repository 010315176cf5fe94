// Relax's types, and the devices that they mention.

#include <algorithm>

#include "relax_parts.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/differences.h"
#include "tvmscript/dialect/relax_devices.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::print {
namespace {

/// The module's global infos, where a function refers to them by name. Otherwise null.
const ir::Map* NamedInfos(const Printer& p) {
  return p.in_relax && p.module != nullptr ? p.module->global_infos.get() : nullptr;
}

/// The place of `info` itself in `list`, or else of the first that equals it.
std::optional<size_t> IndexIn(const ir::Array* list, const ir::Object& info) {
  std::optional<size_t> equal;
  for (size_t i = 0; list != nullptr && i < list->items.size(); ++i) {
    if (list->items[i].get() == &info) return i;
    if (!equal && list->items[i] && ir::StructuralEqual(*list->items[i], info)) equal = i;
  }
  return equal;
}

/// Whether `name`, of a device that the module does not list, reads back as `device`.
bool Means(std::string_view name, const ir::VDevice& device) try {
  return ir::StructuralEqual(*dialect::FindVDevice(name, nullptr), device);
} catch (const Error&) {
  // Only an older release has this kind of target.
  return false;
}

/// `"cuda:1:global"` is the second device of its kind, and one that the module does not list has
/// the number -1. Empty if no such name tells all about `device`.
std::string NameOf(const Printer& p, const ir::VDevice& device) {
  if (!device.target) return {};
  const std::string& kind = device.target->kind_name();
  const ir::Map* infos = NamedInfos(p);
  const ir::Array* list = infos != nullptr ? infos->Get<ir::Array>("vdevice") : nullptr;
  const std::optional<size_t> index = IndexIn(list, device);
  if (!index) {
    std::string name = fmt::format("{}:-1:{}", kind, device.memory_scope);
    return Means(name, device) ? name : "";
  }
  const auto earlier = std::ranges::count_if(
      std::span(list->items).first(*index), [&](const ir::Ref<ir::Object>& item) {
        const auto* other = item.As<ir::VDevice>();
        return other != nullptr && other->target && other->target->kind_name() == kind;
      });
  return fmt::format("{}:{}:{}", kind, earlier, device.memory_scope);
}

void PrintVDevice(Printer& p, const ir::VDevice& device) {
  p.I("vdevice(");
  PrintValue(p, device.target ? device.target->config.get() : nullptr);
  (p.out << ", " << device.vdevice_id << ", ").Quoted(device.memory_scope) << ')';
}

void PrintMesh(Printer& p, const ir::DeviceMesh& mesh) {
  const ir::Map* infos = NamedInfos(p);
  for (size_t i = 0; infos != nullptr && i < infos->size(); ++i) {
    if (const std::optional<size_t> index = IndexIn(infos->values[i].As<ir::Array>(), mesh)) {
      p.out.Quoted(fmt::format("{}[{}]", infos->keys[i]->value, *index));
      return;
    }
  }
  const auto print_integer = [&](int64_t number) { p.out << number; };
  Parenthesized(p.R("device_mesh("), mesh.shape, print_integer);
  p.out << ", ";
  mesh.device_range ? PrintValue(p, mesh.device_range.get())
                    : Bracketed(p.out, mesh.device_ids, print_integer);
  p.out << ')';
}

void PrintShapeOf(Printer& p, const ir::TensorType& type) {
  const auto* shape = type.shape.As<ir::ShapeExpr>();
  if (shape == nullptr) return PrintRelaxExpr(p, *type.shape);
  Parenthesized(p.out, shape->values(), [&](const auto& size) { PrintSize(p, *size); });
}

void PrintTensor(Printer& p, const ir::TensorType& type) {
  const bool has_rank = !type.shape && type.ndim != ir::kAnyRank;
  const bool has_device = type.vdevice && type.vdevice->target;
  p.R("Tensor");
  if (!type.shape && !type.dtype && !has_rank && !has_device) return;
  Comma comma;
  p.out << '(';
  if (type.shape) {
    p.out << comma;
    PrintShapeOf(p, type);
  }
  if (type.dtype) {
    p.out << comma << "dtype=";
    PrintDType(p, type.dtype->dtype);
  }
  if (has_rank) p.out << comma << "ndim=" << type.ndim;
  if (has_device) {
    p.out << comma << "vdevice=";
    PrintDeviceName(p, *type.vdevice);
  }
  p.out << ')';
}

/// The arguments are positional until one is left out.
void PrintDistributedTensor(Printer& p, const ir::DTensorType& type) {
  const ir::TensorType& tensor = *type.tensor_ty;
  const bool is_whole = tensor.shape && tensor.dtype;
  p.R("DTensor(");
  if (tensor.shape) {
    PrintShapeOf(p, tensor);
    p.out << ", ";
  }
  if (tensor.dtype) {
    if (!is_whole) p.out << "dtype=";
    PrintDType(p, tensor.dtype->dtype);
    p.out << ", ";
  }
  if (!is_whole) p.out << "device_mesh=";
  PrintMesh(p, *type.device_mesh);
  (p.out << (is_whole ? ", " : ", placement=")).Quoted(dialect::PlacementText(*type.placement));
  if (!tensor.shape && tensor.ndim != ir::kAnyRank) p.out << ", ndim=" << tensor.ndim;
  p.out << ')';
}

void PrintShape(Printer& p, const ir::ShapeType& type) {
  p.R("Shape(");
  if (type.has_values) {
    Bracketed(p.out, type.values, [&](const auto& size) { PrintSize(p, *size); });
  } else {
    p.out << "ndim=" << type.ndim;
  }
  p.out << ')';
}

void PrintCallable(Printer& p, const ir::FuncType& type) {
  p.R("Callable");
  if (!type.opaque) {
    Parenthesized(p.out << '(', type.params, [&](const auto& param) { PrintRelaxType(p, *param); });
    p.out << ", ";
    PrintRelaxType(p, *type.ret);
    (p.out << ", ").Boolean(type.purity) << ')';
    return;
  }
  const bool has_result = !type.ret->Is<ir::AnyType>();
  if (!has_result && !type.purity) return;
  Comma comma;
  p.out << '(';
  if (has_result) {
    p.out << comma << "ret=";
    PrintRelaxType(p, *type.ret);
  }
  if (type.purity) p.out << comma << "purity=True";
  p.out << ')';
}

void PrintScalar(Printer& p, const ir::ScalarType& type) {
  p.R(type.value ? "Prim(value=" : "Prim(");
  type.value ? PrintSize(p, *type.value) : PrintDType(p, type.dtype->dtype);
  p.out << ')';
}

void PrintTuple(Printer& p, const ir::TupleType& type) {
  p.R("Tuple");
  if (type.fields.empty()) return;
  Join(p.out << '(', type.fields, [&](const auto& field) { PrintRelaxType(p, *field); });
  p.out << ')';
}

[[noreturn]] void FailToSpell(const ir::Object& node) {
  Fail(codes::kUnsupported, "a `{}` cannot be printed here", ir::KindName(node.kind()));
}

}  // namespace

void PrintDeviceName(Printer& p, const ir::VDevice& device) {
  const std::string name = NameOf(p, device);
  if (name.empty()) return PrintVDevice(p, device);
  p.out.Quoted(name);
}

void PrintRelaxType(Printer& p, const ir::Type& type) {
  if (const auto* tensor = type.As<ir::TensorType>()) return PrintTensor(p, *tensor);
  if (const auto* tuple = type.As<ir::TupleType>()) return PrintTuple(p, *tuple);
  if (const auto* shape = type.As<ir::ShapeType>()) return PrintShape(p, *shape);
  if (const auto* scalar = type.As<ir::ScalarType>()) return PrintScalar(p, *scalar);
  if (const auto* function = type.As<ir::FuncType>()) return PrintCallable(p, *function);
  if (const auto* distributed = type.As<ir::DTensorType>())
    return PrintDistributedTensor(p, *distributed);
  if (type.Is<ir::StringType>() && HasStringType(p.version)) {
    p.I("StringType()");
  } else if (type.Is<ir::AnyType>() || type.Is<ir::StringType>()) {
    p.R(HasUnifiedTypes(p.version) ? "Any" : "Object");
  } else if (type.Is<ir::BufferType>() || type.Is<ir::UnknownType>()) {
    FailToSpell(type);
  } else {
    PrintType(p, type);
  }
}

void PrintRelaxValue(Printer& p, const ir::Object& value) {
  if (const auto* device = value.As<ir::VDevice>()) return PrintVDevice(p, *device);
  if (const auto* mesh = value.As<ir::DeviceMesh>()) return PrintMesh(p, *mesh);
  if (const auto* placement = value.As<ir::Placement>()) {
    p.out.Quoted(dialect::PlacementText(*placement));
  } else if (value.Is<ir::DummyGlobalInfo>()) {
    p.I("dummy_global_info()");
  } else {
    FailToSpell(value);
  }
}

}  // namespace tvmscript::print
