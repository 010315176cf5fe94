// The type of a call to an intrinsic, and the calls that fold away.

#include <cmath>

#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::dialect {
namespace {

using ir::DataType;
using ir::Expr;
using ir::Kind;
using ir::List;
using ir::PrimType;
using ir::Ref;
using ir::Type;

Ref<Type> PointerTo(Ref<Type> element, std::string scope = "global") {
  return ir::Make<ir::PointerType>(std::move(element), std::move(scope));
}

std::string ScopeOf(const Expr& pointer) {
  const auto* type = pointer.ty.As<ir::PointerType>();
  return type != nullptr ? type->storage_scope : "global";
}

Ref<Type> ElementPointer(const Expr& buffer) {
  const auto* type = buffer.ty.As<ir::BufferType>();
  if (type == nullptr) Fail(codes::kTypeMismatch, "expected a buffer");
  return PointerTo(type->dtype, type->storage_scope);
}

Ref<Type> AddressType(const Expr& object) {
  if (const auto* load = object.As<ir::TensorLoad>()) return ElementPointer(*load->source);
  if (object.partial()) return ir::UnknownType::Get();
  if (!object.Is<ir::Var>()) {
    Fail(codes::kTypeMismatch, "`T.address_of` takes a buffer, one of its elements or a variable");
  }
  return object.is_prim() ? PointerTo(object.ty) : PrimType::Get(DataType::UInt(64));
}

Ref<Type> StackType(const Expr& what) {
  const auto* name = what.As<ir::StringImm>();
  const std::string_view text = name != nullptr ? std::string_view(name->value) : "";
  if (text == "tensormap") return PointerTo(ir::TensorMapType::Get());
  const DataType other = text == "arg_tcode" ? ir::kInt32 : DataType::Void();
  return PointerTo(PrimType::Get(text == "shape" ? ir::kInt64 : other));
}

Ref<Type> PointerResult(std::string_view name, const List<Expr>& args) {
  // A call by the operator's registered name may have any number of operands.
  const auto operand = [&](size_t index) -> const Expr& {
    if (index < args.size()) return *args[index];
    Fail(codes::kInvalidCall, "`T.{}` lacks its operand {}", name, index + 1);
  };
  if (name == "buffer_data") return ElementPointer(operand(0));
  if (name == "address_of") return AddressType(operand(0));
  if (name == "tvm_access_ptr") return PointerTo(operand(0).ty, ScopeOf(operand(1)));
  if (name == "ptr_byte_offset") return PointerTo(operand(2).ty, ScopeOf(operand(0)));
  if (name == "tvm_stack_alloca") return StackType(operand(0));
  if (name == "tvm_stack_make_shape") return PointerTo(PrimType::Get(ir::kInt64));
  return PointerTo(PrimType::Get(DataType::Void()), ScopeOf(operand(0)));
}

/// Null if the argument that should spell it does not.
Ref<Type> SpeltType(std::string_view name, const List<Expr>& args, Version version) {
  if (args.size() < 2) return nullptr;
  if (name == "cuda.ldg" && args.size() > 2) return PrimType::Get(DataType::Void());
  std::string spelling;
  if (name == "cuda.ldg" || name == "print_buffer") {
    if (const auto* text = args[1].As<ir::StringImm>()) spelling = text->value;
  } else if (const auto* bits = args[0].As<ir::IntImm>()) {
    spelling = "int" + std::to_string(bits->value);
  }
  const std::optional<DataType> dtype = DataType::Parse(spelling);
  return dtype && !spelling.empty() ? TypeOf(*dtype, version) : nullptr;
}

Ref<Type> ResultType(const Intrinsic& intrinsic, const List<Expr>& args, Version version) {
  using enum Intrinsic::Result;
  switch (intrinsic.result) {
    case kInt32:
      return PrimType::Get(ir::kInt32);
    case kUInt32:
      return PrimType::Get(DataType::UInt(32));
    case kBool:
      return PrimType::Get(intrinsic.name == "isnan" ? ir::kBool.WithLanes(args[0]->dtype().lanes)
                                                     : ir::kBool);
    case kFirstArg:
      return args[0]->ty;
    case kSecondArg:
      return args[1]->ty;
    case kPointer:
      return HasUnifiedTypes(version) ? PointerResult(intrinsic.name, args) : HandleType(version);
    case kNothing: {
      const bool is_control = intrinsic.name.ends_with("_loop") ||
                              intrinsic.name.starts_with("ptx_") ||
                              intrinsic.name == "create_barriers";
      if (is_control || HasUnifiedTypes(version)) return PrimType::Get(DataType::Void());
      break;
    }
    case kFixed:
    case kOptionalType:
      return PrimType::Get(intrinsic.dtype);
    case kSpelt:
      if (Ref<Type> type = SpeltType(intrinsic.name, args, version)) return type;
      Fail(codes::kTypeMismatch, "the arguments of `T.{}` spell no dtype", intrinsic.name);
    case kHandle:
    case kLeadingType:
    case kTrailingType:
      break;
  }
  return HandleType(version);
}

/// Whether the script function of a device's intrinsic can give a call its type.
bool HasDeviceType(const ir::Call& call, const Intrinsic& intrinsic, Version version) {
  using enum Intrinsic::Result;
  const Intrinsic::Result result = intrinsic.result;
  if (result == kLeadingType || result == kOptionalType || intrinsic.name == "cuda.func_call")
    return true;
  const size_t needed = result == kFirstArg ? 1 : result == kSecondArg ? 2 : 0;
  if (call.args.size() < needed) return false;
  const Ref<Type> type = result == kSpelt ? SpeltType(intrinsic.name, call.args, version)
                                          : ResultType(intrinsic, call.args, version);
  return type && ir::StructuralEqual(*call.ty, *type);
}

Ref<Expr> Absolute(const Ref<Expr>& x) {
  if (const auto* constant = x.As<ir::FloatImm>())
    return arith::FloatImm(x->dtype(), std::fabs(constant->value));
  if (x->dtype().is_uint()) return x;
  if (!x->dtype().is_int()) return nullptr;
  const Ref<Expr> zero = arith::Constant(x->dtype(), int64_t{0});
  if (const auto* constant = x.As<ir::IntImm>())
    return constant->value < 0 ? arith::Sub(zero, x) : x;
  return arith::Select(arith::Apply(Kind::kGE, x, zero), x, arith::Sub(zero, x));
}

Ref<Expr> Rounded(const Ref<Expr>& x, double (*round)(double)) {
  if (x->dtype().is_integer() || x->dtype().is_bool()) return x;
  const auto* constant = x.As<ir::FloatImm>();
  return constant != nullptr ? arith::FloatImm(x->dtype(), round(constant->value)) : nullptr;
}

/// May widen the operand.
Ref<Expr> IsNan(Ref<Expr>& x) {
  const DataType dtype = x->dtype();
  if (dtype.is_integer()) return arith::Constant(ir::kBool.WithLanes(dtype.lanes), int64_t{0});
  if (const auto* constant = x.As<ir::FloatImm>())
    return ir::IntImm::Get(ir::kBool, std::isnan(constant->value) ? 1 : 0);
  if (dtype.element() == DataType::Float(16))
    x = arith::CastTo(ir::kFloat32.WithLanes(dtype.lanes), x);
  return nullptr;
}

void RequireFloating(std::string_view name, const Expr& x) {
  if (!x.dtype().is_floating() && !x.dtype().is_unknown()) {
    Fail(codes::kTypeMismatch, "`T.{}` takes a floating-point value, not `{}`", name,
         x.dtype().Name());
  }
}

/// What stands in for the call, or null. May convert the operands.
Ref<Expr> Fold(std::string_view name, List<Expr>& args, const Type* type) {
  if (name == "if_then_else") return arith::IfThenElse(args[0], args[1], args[2]);
  if (name == "vscale") return ir::Make<ir::Call>(PrimType::Get(ir::kInt32), &arith::VScaleOp());
  if (name == "fabs") return Absolute(args[0]);
  if (name == "floor") return Rounded(args[0], std::floor);
  if (name == "ceil") return Rounded(args[0], std::ceil);
  if (name == "trunc") return Rounded(args[0], std::trunc);
  if (name == "round" || name == "nearbyint") return Rounded(args[0], std::nearbyint);
  if (name == "isnan") return IsNan(args[0]);
  if (name == "likely" && args[0]->Is<ir::IntImm>()) return args[0];
  if (name == "reinterpret" && args[0]->ty.get() == type) return args[0];
  if (name == "pow") arith::Promote(args[0], args[1]);
  if (name == "pow" || name == "sin" || name == "cos" || name == "tan")
    RequireFloating(name, *args[0]);
  return nullptr;
}

}  // namespace

Ref<Type> HandleType(Version version) {
  if (!HasUnifiedTypes(version)) return PrimType::Get(DataType::Handle());
  static const auto* const kPointer = new ir::PointerType{
      {ir::Object::Immortal(Kind::kPointerType)}, PrimType::Get(DataType::Void()), "global"};
  return kPointer;
}

bool IsHandle(const Type& type, Version version) {
  if (!HasUnifiedTypes(version)) return &type == PrimType::Get(DataType::Handle());
  const auto* pointer = type.As<ir::PointerType>();
  return pointer != nullptr && pointer->element_type.get() == PrimType::Get(DataType::Void()) &&
         pointer->storage_scope == "global";
}

Ref<Type> TypeOf(DataType dtype, Version version) {
  return dtype == DataType::Handle() ? HandleType(version) : PrimType::Get(dtype);
}

Ref<Expr> CallIntrinsic(const Intrinsic& intrinsic, List<Expr> args, Ref<Type> type,
                        Version version) {
  if (Ref<Expr> folded = Fold(intrinsic.name, args, type.get())) return folded;
  if (!type) type = ResultType(intrinsic, args, version);
  return ir::Make<ir::Call>(std::move(type), &intrinsic, std::move(args));
}

bool HasUnusualType(const ir::Call& call, const Intrinsic& intrinsic, Version version) {
  if (intrinsic.nature != Intrinsic::Nature::kGeneral) {
    return !HasDeviceType(call, intrinsic, version);
  }
  const bool is_access = intrinsic.name == "tvm_access_ptr" && call.args.size() > 1;
  const bool is_fixed =
      intrinsic.result <= Intrinsic::Result::kNothing && intrinsic.name != "isnan";
  return (is_access || is_fixed) && !call.attrs &&
         !ir::StructuralEqual(*call.ty, *ResultType(intrinsic, call.args, version));
}

Ref<Expr> CallIntrinsic(std::string_view name, List<Expr> args, Version version) {
  return CallIntrinsic(*FindIntrinsic(name), std::move(args), nullptr, version);
}

}  // namespace tvmscript::dialect
