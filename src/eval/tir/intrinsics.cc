// The bridge from the binder to the table of intrinsics, and calls of other functions.

#include "tvmscript/dialect/intrinsics.h"

#include <algorithm>
#include <array>
#include <bit>

#include "../convert.h"
#include "buffers.h"
#include "device.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/differences.h"

namespace tvmscript::eval {
namespace {

using dialect::Intrinsic;
using ir::Expr;
using ir::List;
using ir::Ref;
using Result = Intrinsic::Result;
using Alias = std::pair<std::string_view, std::string_view>;

constexpr auto kShortDTypes = std::to_array<Alias>({
    {"bf16", "bfloat16"},
    {"f16", "float16"},
    {"f32", "float32"},
    {"f64", "float64"},
    {"i8", "int8"},
    {"i16", "int16"},
    {"i32", "int32"},
    {"i64", "int64"},
    {"u8", "uint8"},
    {"u16", "uint16"},
    {"u32", "uint32"},
    {"u64", "uint64"},
});

/// The intrinsics whose script functions take a `span`, besides those named `call_*`.
constexpr auto kTakeSpan = std::to_array<std::string_view>(
    {"address_of", "break_loop", "ceil", "continue_loop", "fabs", "filter", "floor", "if_then_else",
     "isnan", "isnullptr", "likely", "lookup_param", "nearbyint", "pow", "reinterpret", "round",
     "selector", "trunc"});

/// A buffer as a packed function takes it.
Ref<Expr> Packed(const ir::Var& buffer, dialect::Version version) {
  const ir::BufferType& type = buffer.buffer();
  const auto make_shape = [&](const List<Expr>& values) {
    return dialect::CallIntrinsic("tvm_stack_make_shape", values, version);
  };
  return dialect::CallIntrinsic(
      "tvm_stack_make_array",
      {dialect::DataOf(buffer, version), make_shape(type.shape),
       type.strides.empty() ? arith::Literal(int64_t{0}) : make_shape(type.strides),
       arith::Literal(static_cast<int64_t>(type.shape.size())),
       arith::Constant(type.dtype->dtype, int64_t{0}), type.elem_offset},
      version);
}

/// The operand that a value gives a parameter. Some parameters take a buffer or a dtype too.
Ref<Expr> Operand(Interpreter& in, const Intrinsic& intrinsic, std::string_view parameter,
                  Value value) {
  const auto* var = value.As<ir::Var>();
  if (var != nullptr && var->is_buffer()) {
    if (parameter == "buffer") return var;
    if (intrinsic.name.starts_with("call_") &&
        intrinsic.name.find("packed") != std::string_view::npos)
      return Packed(*var, in.version);
    if (HasUnifiedTypes(in.version) && intrinsic.name.ends_with("_extern") &&
        !dialect::IsScalar(var->buffer()))
      return var;
    if (intrinsic.name == "address_of")
      return build::Load(var, List<Expr>(var->buffer().shape.size(), arith::Literal(int64_t{0})));
  }
  const bool is_dtype =
      value.is_text() || value.tag() == Value::Tag::kDType || value.As<ir::PrimType>() != nullptr;
  if (is_dtype && parameter == "arr_dtype") return arith::Constant(ToDType(value), int64_t{0});
  if (is_dtype && (parameter == "ptype" || parameter == "dtype")) {
    return dialect::CallIntrinsic(*dialect::FindIntrinsic("type_annotation"), {},
                                  ir::PrimType::Get(ToDType(value)), in.version);
  }
  if (value.is_int() && parameter == "name")
    return arith::IntImm(ir::DataType::UInt(32), value.integer());
  return ToExpr(in, std::move(value));
}

Ref<ir::Attrs> KernelAttrs(const Value& launch_params) {
  ir::Map fields;
  fields.Set("launch_params", launch_params.As<ir::Object>());
  return ir::Make<ir::Attrs>("tirx.CallFFIKernelAttr", ir::Finish(std::move(fields)));
}

void CheckPointerCast(const Interpreter& in, const Expr& value, const ir::Type& type) {
  const auto* scalar = type.As<ir::PrimType>();
  if (!ChecksPointerCasts(in.version) || !RejectsPrintedForms(in) || scalar == nullptr ||
      value.ty.As<ir::PointerType>() == nullptr)
    return;
  if (!scalar->dtype.Agrees(ir::kInt64) && scalar->dtype != ir::DataType::UInt(64)) {
    Fail(codes::kTypeMismatch, "a pointer can be reinterpreted as a 64-bit integer, not as `{}`",
         scalar->dtype.Name());
  }
}

Value CallOfIntrinsic(Call& call) {
  const Intrinsic& intrinsic = dialect::IntrinsicOf(*call.builtin.op);
  Interpreter& in = call.in;
  List<Expr> args;
  args.reserve(call.slots.size());
  Ref<ir::Type> type;
  for (size_t i = 0; i < call.slots.size(); ++i) {
    const Builtin::Parameter& parameter = call.builtin.parameters[i];
    if (parameter.conversion == Builtin::Type::kType) {
      type = call[i].As<ir::Type>();
    } else if (parameter.passing == dialect::Parameter::Passing::kVariadic) {
      for (Value& item : call.Rest(i))
        args.push_back(Operand(in, intrinsic, parameter.name, std::move(item)));
    } else if (parameter.passing == dialect::Parameter::Passing::kPositional &&
               !(call[i].is_none() && !parameter.required())) {
      args.push_back(Operand(in, intrinsic, parameter.name, std::move(call[i])));
    }
  }
  if (intrinsic.name == "reinterpret" && type) CheckPointerCast(in, *args[0], *type);
  // TVM's passes make this call with one argument, where its script function fills in three.
  if (intrinsic.name == "tvm_storage_sync" && HasMutableScalars(in.version) && !in.is_dump) {
    if (args.size() < 2) args.emplace_back(ir::IntImm::Get(ir::kBool, 0));
    if (args.size() < 3) args.push_back(arith::Literal(int64_t{-1}));
  }
  Ref<Expr> result =
      dialect::CallIntrinsic(intrinsic, std::move(args), std::move(type), in.version);
  if (intrinsic.name == "call_ffi_kernel")
    ir::Unfinished(result->To<ir::Call>()).attrs = KernelAttrs(call["launch_params"]);
  return result;
}

/// A leading `dtype` may also be given by keyword, after all the rest.
Value CallWithLeadingType(Call& call) {
  Arguments arguments = WithLeadingType(call);
  return InvokeBuiltin(call.in, *call.builtin.forwards_to, arguments);
}

const Builtin& PrepareIntrinsic(Interpreter& in, const Intrinsic& intrinsic) {
  std::string signature(intrinsic.signature);
  const std::string comma = signature.empty() ? "" : ", ";
  if (intrinsic.result == Result::kLeadingType) {
    signature = "dtype: type" + comma + signature;
  } else if (intrinsic.result == Result::kTrailingType) {
    signature += ", dtype: type";
  } else if (intrinsic.name == "call_ffi_kernel") {
    signature += ", launch_params: data, ret_ty: type = None";
  } else if (intrinsic.name != "ptr_byte_offset") {
    // Old scripts pass a `dtype`, which TVM ignores.
    signature +=
        comma + (signature.find('*') == std::string::npos ? "*, " : "") + "dtype: any = None";
  }
  if (intrinsic.name.starts_with("call_") || std::ranges::count(kTakeSpan, intrinsic.name) != 0)
    signature += signature.find('*') == std::string::npos ? ", *, span = None" : ", span = None";
  const std::string name = "T." + std::string(intrinsic.name);
  Builtin& builtin =
      in.library().Prepare(name, in.Keep(std::move(signature)).text(), CallOfIntrinsic);
  builtin.op = &intrinsic;
  for (Builtin::Parameter& parameter : builtin.parameters) {
    if (parameter.conversion == Builtin::Type::kPlain) parameter.conversion = Builtin::Type::kAny;
  }
  if (intrinsic.result != Result::kLeadingType) return builtin;
  Builtin& outer = in.library().Prepare(name, "*args: any, **keywords: any", CallWithLeadingType);
  outer.forwards_to = &builtin;
  return outer;
}

/// `T.call_intrin` and `T.Call`: exactly this call, with this type.
Value CallByName(const Call& call, const Value& callee, std::span<const Value> arguments,
                 Ref<ir::Type> type) {
  Interpreter& in = call.in;
  if (!type) Fail(codes::kUnsupported, "a call without `ret_ty` is not supported");
  for (const std::string_view extra : {"attrs", "ty_args"}) {
    if (!call[extra].is_none())
      Fail(codes::kUnsupported, "`{}` of `{}` is not supported", extra, call.builtin.name);
  }
  Ref<Expr> op = callee.As<ir::GlobalVar>();
  if (const auto* known = callee.As<ir::Op>();
      known != nullptr && known->family == ir::Op::Family::kTir)
    op = known;
  if (callee.is_text()) op = dialect::FindRegisteredIntrinsic(callee.text(), in.version);
  if (!op && callee.is_text())
    Fail(codes::kUnsupported, "the operator `{}` is not supported", callee.text());
  if (!op) Fail(codes::kUnsupported, "this operator is not supported");
  List<Expr> args;
  for (const Value& argument : arguments) args.push_back(DeviceOperand(in, argument));
  return ir::Make<ir::Call>(std::move(type), std::move(op), std::move(args));
}

/// From 0.26 on a buffer is a variable, and can be passed. So can a region in 0.27, though no
/// prim_func can take one, and so `check` still reports it in hand-written text. Our regions are
/// no expressions, so a `GenericConst` holds it.
Ref<Expr> GlobalOperand(Interpreter& in, Value value) {
  if (const auto* var = value.As<ir::Var>(); var != nullptr && HasUnifiedTypes(in.version))
    return var;
  const auto* region = value.As<ir::TensorRegion>();
  if (region != nullptr && !HasSliceLoads(in.version) && !RejectsPrintedForms(in))
    return ir::Make<ir::GenericConst>(ir::AnyType::Get(), region);
  return ToExpr(in, std::move(value));
}

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"T.call_intrin",
     "*args: any, dtype: type = None, func_name = None, attrs: dict = None, span = None",
     [](Call& call) {
       std::span<const Value> rest = call.Rest(0);
       if (!call["func_name"].is_none() && rest.size() == (call[1].is_none() ? 1 : 0))
         return CallByName(call, call["func_name"], {},
                           ToType(call.in, rest.empty() ? call[1] : rest[0]));
       const size_t leading = call[1].is_none() ? 2 : 1;
       if (rest.size() < leading)
         Fail(codes::kInvalidCall, "`T.call_intrin` needs a dtype and an operator");
       return CallByName(call, rest[leading - 1], rest.subspan(leading),
                         ToType(call.in, leading == 2 ? rest[0] : call[1]));
     }},
    {"T.Call", "dtype: type, op, args, attrs: dict = None, *, span = None",
     [](Call& call) { return CallByName(call, call[1], ItemsOf(call[2]), call[0].As<ir::Type>()); },
     Until(dialect::Version::k25)},
    {"T.Call", "op, args, attrs: dict = None, ty_args = None, span = None, ret_ty: type = None",
     [](Call& call) {
       return CallByName(call, call[0], ItemsOf(call[1]), call["ret_ty"].As<ir::Type>());
     },
     Since(dialect::Version::k26)},
});

}  // namespace

Arguments WithLeadingType(Call& call) {
  Arguments arguments;
  arguments.span = call.span;
  Dict& keywords = *call[1].As<Dict>();
  const Value* dtype = keywords.Find(Value::Text("dtype"));
  if (dtype != nullptr) arguments.items.push_back({"", *dtype, call.span});
  for (Value& value : call.Rest(0)) arguments.items.push_back({"", std::move(value), call.span});
  for (auto& [keyword, value] : keywords.entries) {
    if (&value != dtype) arguments.items.push_back({keyword.text(), std::move(value), call.span});
  }
  return arguments;
}

std::span<const BuiltinRow> TirCallBuiltins() { return kRows; }

Value FindTirName(Interpreter& in, std::string_view name) {
  const Intrinsic* intrinsic =
      dialect::FindIntrinsic(name.starts_with("tvm_call_") ? name.substr(4) : name);
  if (intrinsic != nullptr)
    return intrinsic->versions.Contains(in.version) ? Value::Of(PrepareIntrinsic(in, *intrinsic))
                                                    : Value();
  if (name == "boolean") name = "bool";
  const auto* alias = std::ranges::find(kShortDTypes, name, &Alias::first);
  if (alias != kShortDTypes.end() && HasMutableScalars(in.version)) name = alias->second;
  // Any dtype may be printed, so any may be read; but only by its full name.
  const std::optional<ir::DataType> dtype = ir::DataType::Parse(name);
  if (!dtype || dtype->Name() != name) return {};
  const bool is_usual_width = dtype->is_void() ||
                              (dtype->bits >= 8 && std::has_single_bit(dtype->bits)) ||
                              dtype->is_floating();
  return is_usual_width || in.is_dump ? Value::DType(*dtype) : Value();
}

Value InvokeGlobal(Interpreter& in, const ir::GlobalVar& callee, Arguments& arguments) {
  List<Expr> args;
  for (Arguments::Argument& argument : arguments.items) {
    if (!argument.keyword.empty())
      return in.Report(codes::kInvalidCall, argument.span,
                       "a prim_func takes no keyword arguments");
    args.push_back(GlobalOperand(in, std::move(argument.value)));
  }
  const ModuleMembers::Member* member =
      in.context.module != nullptr ? in.context.module->Find(callee.name_hint) : nullptr;
  Ref<ir::Type> type = member != nullptr ? member->tir_result : ir::TupleType::Void();
  if (const auto* signature = member == nullptr ? callee.ty.As<ir::FuncType>() : nullptr)
    type = signature->ret;
  if (ir::IsVoid(*type) && !HasUnifiedTypes(in.version))
    type = ir::PrimType::Get(ir::DataType::Void());
  return ir::Make<ir::Call>(std::move(type), &callee, std::move(args));
}

}  // namespace tvmscript::eval
