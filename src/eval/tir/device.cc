// The bridge from the binder to the table of device intrinsics.

#include "device.h"

#include <algorithm>
#include <array>

#include "../convert.h"
#include "../python/python.h"
#include "buffers.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/device_intrinsics.h"
#include "tvmscript/dialect/ptx.h"

namespace tvmscript::eval {
namespace {

using dialect::Intrinsic;
using ir::Expr;
using ir::List;
using ir::Ref;
using Passing = dialect::Parameter::Passing;

constexpr ir::DataType kUInt32 = ir::DataType::UInt(32);
/// Scripts may pass a `dtype` to any intrinsic, which TVM ignores.
constexpr std::string_view kIgnoredType = "dtype: ignored = None";

const Intrinsic& RowOf(const Call& call) { return dialect::IntrinsicOf(*call.builtin.op); }

Ref<Expr> CallOf(const Interpreter& in, std::string_view name, List<Expr> args,
                 Ref<ir::Type> type = nullptr) {
  // The caller may be of another version than a file of mixed ones is read as.
  return dialect::CallIntrinsic(*dialect::FindDeviceIntrinsic(name, dialect::kNewest),
                                std::move(args), std::move(type), in.version);
}

void RequireChoice(std::string_view listed, const Expr& operand) {
  std::string given;
  if (const auto* text = operand.As<ir::StringImm>()) {
    given = text->value.empty() ? "''" : text->value;
  } else if (const auto* integer = operand.As<ir::IntImm>()) {
    given = std::to_string(integer->value);
  } else {
    return;
  }
  std::vector<std::string_view> choices;
  std::string shown;
  for (size_t start = 1; start < listed.size(); start += choices.back().size() + 1) {
    choices.push_back(listed.substr(start, listed.find_first_of(" ]", start) - start));
    if (choices.back() == given) return;
    shown += fmt::format("`{}`, ", choices.back());
  }
  Fail(codes::kTypeMismatch, "expected {}{}not `{}`{}", choices.size() > 1 ? "one of " : "", shown,
       given, DidYouMean(given, choices));
}

/// What `value` gives the parameter at `index`.
Ref<Expr> Operand(const Call& call, size_t index, const Value& value) {
  const Builtin::Parameter& parameter = call.builtin.parameters[index];
  const Intrinsic::Result result = RowOf(call).result;
  const bool gives_type = (result == Intrinsic::Result::kFirstArg && index == 0) ||
                          (result == Intrinsic::Result::kSecondArg && index == 1);
  try {
    if (gives_type && value.is_number() && parameter.type != "expr" && !call.in.is_dump)
      Fail(codes::kTypeMismatch, "expected a value with a dtype, not {}", value.Describe());
    const auto* var = value.As<ir::Var>();
    if (parameter.type == "element" && var != nullptr && var->is_buffer())
      return build::Load(var, {arith::Literal(int64_t{0})});
    Ref<Expr> operand = DeviceOperand(call.in, value);
    if (parameter.type.starts_with('[')) RequireChoice(parameter.type, *operand);
    return operand;
  } catch (const Error& error) {
    throw Error(error.code(),
                fmt::format("`{}` of `{}`: {}", parameter.name, call.builtin.name, error.what()),
                call.in.Own(call.slots[index].span));
  }
}

/// Those of the first `count` parameters.
List<Expr> Operands(const Call& call, size_t count = SIZE_MAX) {
  List<Expr> args;
  for (size_t i = 0; i < std::min(count, call.slots.size()); ++i) {
    const Builtin::Parameter& parameter = call.builtin.parameters[i];
    if (parameter.type == "type" || parameter.type == "ignored") continue;
    if (parameter.passing == Passing::kVariadic) {
      for (const Value& item : call.Rest(i)) args.push_back(Operand(call, i, item));
    } else if (!call[i].is_none() || !parameter.default_value.is_none()) {
      args.push_back(Operand(call, i, call[i]));
    }
  }
  return args;
}

Ref<Expr> CallWith(const Call& call, List<Expr> args, Ref<ir::Type> type = nullptr) {
  return dialect::CallIntrinsic(RowOf(call), std::move(args), std::move(type), call.in.version);
}

Value WithAttrs(Ref<Expr> call, std::string_view type_key, ir::Map fields) {
  ir::Unfinished(call->To<ir::Call>()).attrs =
      ir::Make<ir::Attrs>(std::string(type_key), ir::Finish(std::move(fields)));
  return call;
}

Value Plain(Call& call) {
  const bool has_type = !call.slots.empty() && call.builtin.parameters[0].type == "type";
  return CallWith(call, Operands(call), has_type ? call[0].As<ir::Type>() : nullptr);
}

Value Unmodelled(Call& call) {
  Fail(codes::kUnsupported, "`{}` of TVM {} is not supported", call.builtin.name,
       Name(RowOf(call).versions.last));
}

// The functions that do more than pass their arguments on.

/// `T.cuda.warp_sum(x)` is `T.cuda.warp_reduce(x, "sum")`.
Value NamedReduction(Call& call) {
  const std::string_view name = RowOf(call).name;
  const size_t split = name.rfind('_') + 1;
  List<Expr> args = Operands(call);
  args.insert(args.begin() + 1, ir::StringImm::Of(name.substr(split)));
  return CallOf(call.in, std::string(name.substr(0, split)) + "reduce", std::move(args));
}

Value FunctionCall(Call& call) {
  const Value& source = call["source_code"];
  if (const auto* expr = source.As<Expr>();
      source.is_number() || (expr != nullptr && expr->is_prim() && !expr->partial()))
    Fail(codes::kTypeMismatch, "`source_code` is a string, not {}", source.Describe());
  Ref<Expr> result = CallWith(call, Operands(call, 3), call["return_type"].As<ir::Type>());
  const Value& lazy = call["lazy_args"];
  if (lazy.is_none()) return result;
  if (FindUnknown(lazy) != nullptr) return call.in.UnknownOf(std::array{lazy});
  std::vector<bool> is_lazy(call.Rest(1).size());
  for (const Value& index : ItemsOf(lazy)) {
    if (!index.is_int() || index.integer() < 0 || index.integer() >= std::ssize(is_lazy))
      Fail(codes::kInvalidCall, "`lazy_args` holds positions of arguments, which are below {}",
           is_lazy.size());
    is_lazy[static_cast<size_t>(index.integer())] = true;
  }
  List<ir::Object> indices;
  for (size_t i = 0; i < is_lazy.size(); ++i) {
    if (is_lazy[i]) indices.emplace_back(ir::Make<ir::Int>(static_cast<int64_t>(i)));
  }
  if (indices.empty()) return result;
  ir::Map fields;
  fields.Set("lazy_args", ir::Make<ir::Array>(std::move(indices)));
  return WithAttrs(std::move(result), ir::Attrs::kFreeForm, std::move(fields));
}

/// With `dst` it loads a vector into those, and gives nothing.
Value ReadOnlyLoad(Call& call) {
  const Value& targets = call["dst"];
  const Value& vector = call["vec"];
  if (call[1].is_unknown() || targets.is_unknown() || vector.is_unknown())
    return call.in.UnknownOf(std::array{call[1], targets, vector});
  static_cast<void>(ToDType(call[1]));
  List<Expr> args = Operands(call, 2);
  const std::string_view width = vector.is_text() ? vector.text() : "";
  if (targets.is_none() && width.empty()) return CallWith(call, std::move(args));
  const auto* items = targets.As<Sequence>();
  const int64_t count = items != nullptr ? std::ssize(items->items) : 0;
  if (items == nullptr || width != fmt::format("v{}", count)) {
    Fail(codes::kInvalidCall, R"(`{}` takes a list `dst` of 2 or 4 with `vec="v2"` or `"v4"`)",
         call.builtin.name);
  }
  for (const Value& item : items->items) args.insert(args.end() - 2, Operand(call, 2, item));
  args.insert(args.end(), {Operand(call, 3, vector), arith::Literal(count)});
  return CallWith(call, std::move(args));
}

Value WaitUntil(Call& call) {
  if (Value& predicate = call["predicate"]; predicate.As<Closure>() != nullptr)
    predicate = Invoke(call.in, predicate, {Operand(call, 0, call[0])}, call.span);
  if (Value& type = call["ptx_type"]; type.is_none()) type = Value::Text("");
  if (Value& pause = call["backoff_ns"]; pause.is_none()) pause = Value::Int(0);
  return Plain(call);
}

/// The shared address in the even block of a pair, whose bit 24 is clear.
Value LeaderAddress(Call& call) {
  constexpr int64_t kAllButPeerBit = 0xFEFFFFFF;
  return arith::Apply(ir::Kind::kBitwiseAnd,
                      CallOf(call.in, "cuda.cvta_generic_to_shared", Operands(call)),
                      arith::IntImm(kUInt32, kAllButPeerBit));
}

/// A pointer to the one element at `offset`.
Ref<Expr> ElementAt(const Call& call, const Ref<Expr>& pointer, const Ref<Expr>& offset) {
  const dialect::Version version = call.in.version;
  const Intrinsic& access = *dialect::FindIntrinsic("tvm_access_ptr");
  const Ref<Expr> one = arith::Literal(int64_t{1});
  constexpr size_t kAccessOperands = 5;
  if (const auto* inner = pointer.As<ir::Call>();
      inner != nullptr && inner->op.get() == &access && inner->args.size() == kAccessOperands) {
    const List<Expr>& args = inner->args;
    return dialect::CallIntrinsic(
        access, {args[0], args[1], arith::Add(args[2], offset), one, args[4]}, inner->ty, version);
  }
  Ref<Expr> element = dialect::CallIntrinsic(*dialect::FindIntrinsic("type_annotation"), {},
                                             call[0].As<ir::Type>(), version);
  return dialect::CallIntrinsic(access, {element, pointer, offset, one, one}, nullptr, version);
}

Value CopyWithOffsets(Call& call) {
  const List<Expr> args = Operands(call);
  const Ref<Expr> zero = arith::Literal(int64_t{0});
  return CallOf(
      call.in, "s_tir.cp_async_raw",
      {ElementAt(call, args[0], args[1]), zero, ElementAt(call, args[2], args[3]), zero, args[4]},
      call[0].As<ir::Type>());
}

Value PrintBuffer(Call& call) {
  const ir::DataType dtype = call["dtype"].dtype();
  if (dtype.is_unknown()) return Interpreter::StillUnknown();
  call["dtype"] = call.in.Keep(dtype.Name());
  call["dim_num"] = arith::IntImm(kUInt32, call["dim_num"].integer());
  Value& shape = call["shape"];
  if (const auto& items = shape.As<Sequence>()->items; items.size() == 1 && items[0].As<Sequence>())
    shape = Value(items[0]);
  return Plain(call);
}

Value EncodeTensorMap(Call& call) {
  constexpr int64_t kHighestRank = 5;
  const int64_t rank = call["rank"].integer();
  if (rank < 1 || rank > kHighestRank)
    Fail(codes::kInvalidCall, "a tensor map has a rank of 1 to {}, not {}", kHighestRank, rank);
  // The map and the tensor; each dimension's extent, box and element stride; all strides but one.
  if (const int64_t count = 4 * rank + 1; std::ssize(call.Rest(0)) != count) {
    Fail(codes::kInvalidCall, "a tensor map of rank {} takes {} operands, not {}", rank, count,
         call.Rest(0).size());
  }
  if (call["descriptor_dtype"].dtype().is_unknown()) return Interpreter::StillUnknown();
  ir::Map fields;
  for (size_t i = 1; i < call.slots.size(); ++i) {
    const Builtin::Parameter& parameter = call.builtin.parameters[i];
    if (parameter.type != "ignored") fields.Set(parameter.name, Box(call.in, call[i]));
  }
  return WithAttrs(CallWith(call, Operands(call, 1)), dialect::kTensorMapAttrs, std::move(fields));
}

using Special = std::pair<std::string_view, Value (*)(Call&)>;

constexpr auto kSpecials = std::to_array<Special>({
    {"cuda.cta_max", NamedReduction},
    {"cuda.cta_min", NamedReduction},
    {"cuda.cta_sum", NamedReduction},
    {"cuda.func_call", FunctionCall},
    {"cuda.ldg", ReadOnlyLoad},
    {"cuda.sm100_2sm_leader_smem_addr", LeaderAddress},
    {"cuda.wait_until", WaitUntil},
    {"cuda.warp_max", NamedReduction},
    {"cuda.warp_min", NamedReduction},
    {"cuda.warp_sum", NamedReduction},
    {"print_buffer", PrintBuffer},
    {"s_tir.cp_async_raw.legacy", CopyWithOffsets},
    {"tensormap_encode_tiled", EncodeTensorMap},
});

auto HandlerOf(const Intrinsic& intrinsic) -> Value (*)(Call&) {
  const auto* special = std::ranges::find(kSpecials, intrinsic.name, &Special::first);
  if (special != kSpecials.end()) return special->second;
  return intrinsic.nature == Intrinsic::Nature::kUnmodelled ? Unmodelled : Plain;
}

// The functions whose arguments must be looked at before they can be bound.

bool IsLegacyMma(const Intrinsic& intrinsic) {
  return intrinsic.name == "ptx_legacy.mma" || intrinsic.name == "ptx.mma.legacy";
}

/// The number of arguments tells whether a dtype leads them.
Value CallWithOptionalType(Call& call) {
  const Builtin& target = *call.builtin.forwards_to;
  const Intrinsic& intrinsic = dialect::IntrinsicOf(*target.op);
  Arguments arguments = WithLeadingType(call);
  std::vector<Arguments::Argument>& items = arguments.items;
  const auto required = std::ranges::count_if(target.parameters, &Builtin::Parameter::required);
  if (IsLegacyMma(intrinsic)) {
    // It ignores the dtype, and may end in the name of an operator.
    const auto given = std::ranges::count(items, "", &Arguments::Argument::keyword);
    if (given > required + 1 ||
        (given > required && !items[static_cast<size_t>(required)].value.is_text()))
      items.erase(items.begin());
  } else if (intrinsic.result == Intrinsic::Result::kOptionalType && std::ssize(items) < required) {
    items.insert(items.begin(), {"", Value::DType(intrinsic.dtype), call.span});
  } else if (intrinsic.name == "ptx.cp_async" &&
             (std::ssize(call.Rest(0)) != required || !items[0].value.is_text())) {
    Fail(codes::kUnsupported, "only the form of `{}` with offsets is supported", target.name);
  }
  return InvokeBuiltin(call.in, target, arguments);
}

/// TVM prints every operand by position, even those that its function takes only by keyword.
Value CallOrPrinted(Call& call) {
  const Builtin& target = *call.builtin.forwards_to;
  const std::vector<Value>& positional = call.Rest(0);
  const bool is_load = target.op->name == "cuda.ldg";
  const bool is_printed = is_load ? positional.size() > 4 && positional.back().is_int()
                                  : positional.size() == target.parameters.size() - 1;
  Arguments arguments;
  arguments.span = call.span;
  if (is_printed && call[1].As<Dict>()->entries.empty()) {
    List<Expr> args;
    for (const Value& value : positional) args.push_back(DeviceOperand(call.in, value));
    return dialect::CallIntrinsic(dialect::IntrinsicOf(*target.op), std::move(args), nullptr,
                                  call.in.version);
  }
  for (const Value& value : positional) arguments.items.push_back({"", value, call.span});
  for (const auto& [keyword, value] : call[1].As<Dict>()->entries)
    arguments.items.push_back({keyword.text(), value, call.span});
  return InvokeBuiltin(call.in, target, arguments);
}

const Builtin& Prepare(Interpreter& in, const Intrinsic& intrinsic) {
  const Builtin& builtin = PrepareDeviceIntrinsic(in, intrinsic, HandlerOf(intrinsic));
  const bool may_lead = intrinsic.result == Intrinsic::Result::kLeadingType ||
                        intrinsic.result == Intrinsic::Result::kOptionalType ||
                        IsLegacyMma(intrinsic);
  const bool prints_otherwise =
      intrinsic.name == "cuda.ldg" || intrinsic.name.find("instr_descriptor") != std::string::npos;
  if (!may_lead && !prints_otherwise) return builtin;
  Builtin& outer = in.library().Prepare(builtin.name, "*args: any, **keywords: any",
                                        may_lead ? CallWithOptionalType : CallOrPrinted);
  outer.forwards_to = &builtin;
  return outer;
}

}  // namespace

Builtin& PrepareDeviceIntrinsic(Interpreter& in, const Intrinsic& intrinsic,
                                Value (*handler)(Call&)) {
  std::string signature(intrinsic.signature);
  const bool has_type = signature.find(", dtype") != std::string::npos;
  if (intrinsic.result == Intrinsic::Result::kLeadingType ||
      intrinsic.result == Intrinsic::Result::kOptionalType) {
    signature = "dtype: type, " + signature;
  } else if (!has_type && intrinsic.nature != Intrinsic::Nature::kUnmodelled) {
    signature += fmt::format("{}{}{}", signature.empty() ? "" : ", ",
                             signature.find('*') == std::string::npos ? "*, " : "", kIgnoredType);
  }
  Builtin& builtin = in.library().Prepare("T." + std::string(intrinsic.name),
                                          in.Keep(std::move(signature)).text(), handler);
  builtin.op = &intrinsic;
  for (Builtin::Parameter& parameter : builtin.parameters) {
    using enum Builtin::Type;
    if (parameter.conversion == kPlain || parameter.conversion == kData ||
        parameter.conversion == kExpr)
      parameter.conversion = kAny;
    // The library boxed it, as it does for any type that it does not know.
    if (const auto* boxed = parameter.default_value.As<ir::Object>();
        boxed != nullptr && parameter.conversion == kAny)
      parameter.default_value = Unbox(in, boxed);
  }
  return builtin;
}

Value FindDeviceName(Interpreter& in, std::string_view name) {
  if (name == "ptx" && dialect::HasPtxInstructions(in.version)) return PtxNamespace();
  if (name.starts_with("ptx.") && dialect::HasPtxInstructions(in.version)) return {};
  const Intrinsic* function = nullptr;
  bool is_namespace = false;
  for (const Intrinsic& row : dialect::DeviceIntrinsicsFrom(name)) {
    const bool is_current = row.versions.Contains(in.version);
    if (!is_current && !in.is_between_releases) continue;
    if (row.name != name) {
      is_namespace = is_namespace || row.name[name.size()] == '.';
    } else if (is_current || function == nullptr) {
      function = &row;
    }
  }
  if (function != nullptr) return Value::Of(Prepare(in, *function));
  return is_namespace ? Value::Of(in.library().Space("T." + std::string(name))) : Value();
}

bool HasDeviceMembers(std::string_view path) {
  return path.starts_with("T.") &&
         !dialect::DeviceIntrinsicsFrom(std::string(path.substr(2)) + '.').empty();
}

Ref<Expr> DeviceOperand(Interpreter& in, Value value) {
  const auto* var = value.As<ir::Var>();
  if (var != nullptr && var->is_buffer() && HasUnifiedTypes(in.version) &&
      !dialect::IsScalar(var->buffer()))
    return var;
  // Until 0.25 a dtype is a string.
  if (value.tag() == Value::Tag::kDType && !HasUnifiedTypes(in.version))
    return ir::StringImm::Of(value.dtype().Name());
  return ToExpr(in, std::move(value));
}

}  // namespace tvmscript::eval
