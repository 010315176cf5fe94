// Loops, attributes, threads and the other built-ins that make statements.

#include <array>
#include <cmath>

#include "../convert.h"
#include "../python/python.h"
#include "buffers.h"
#include "frames.h"
#include "statements.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/wording.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/differences.h"
#include "tvmscript/dialect/intrinsics.h"

namespace tvmscript::eval {
namespace {

using dialect::Since;
using dialect::Until;
using dialect::Version;
using ir::DataType;
using ir::Expr;
using ir::Ref;
using LoopKind = ir::For::LoopKind;

DataType DTypeOrVoid(const Value& dtype) {
  return dtype.is_none() ? DataType::Void() : dtype.dtype();
}

Ref<ir::Map> LoopAnnotations(const Call& call) {
  const auto* given = call["annotations"].As<ir::Map>();
  if (call["unroll"].is_none()) return given != nullptr && given->size() != 0 ? given : nullptr;
  // Until 0.26, only its truth counts.
  const Value unroll =
      HasTypeVars(call.in.version) ? call["unroll"] : Value::Bool(IsTruthy(call["unroll"]));
  if (!unroll.is_bool() && !(unroll.is_int() && unroll.integer() > 0))
    Fail(codes::kTypeMismatch, "`unroll` is a bool or a positive int");
  ir::Map annotations = given != nullptr ? *given : ir::Map();
  const bool disables = unroll.integer() == 0;
  annotations.Set(disables ? "disable_unroll" : "pragma_unroll",
                  Box(call.in, disables ? Value::Bool(true) : unroll));
  return ir::Finish(std::move(annotations));
}

/// TVM takes a whole float, such as `32 / 2`, as a bound.
Ref<Expr> AsCount(Ref<Expr> bound) {
  const auto* real = bound.As<ir::FloatImm>();
  return real != nullptr && std::trunc(real->value) == real->value
             ? arith::CastTo(ir::kInt32, std::move(bound))
             : bound;
}

ir::For LoopOf(const Call& call, LoopKind kind, Ref<Expr> start, Ref<Expr> stop) {
  start = AsCount(std::move(start));
  stop = AsCount(std::move(stop));
  if (!stop) stop = std::exchange(start, ir::IntImm::Get(start->dtype(), 0));
  Ref<Expr> extent = ExtentOf(call.in, *start, *stop);
  ir::For loop = build::Loop(kind, std::move(start), std::move(extent), Call::Expr(call["step"]),
                             DTypeOrVoid(call["dtype"]));
  loop.annotations = LoopAnnotations(call);
  return loop;
}

Value OneLoop(const Call& call, ir::For loop) {
  Value var = loop.loop_var;
  build::LoopsFrame frame;
  frame.loops.push_back(std::move(loop));
  return Framed(call, std::move(frame), std::move(var));
}

template <LoopKind kKind>
Value Loop(Call& call) {
  return OneLoop(call, LoopOf(call, kKind, call.Expr(0), call.Expr(1)));
}

/// The thread may stand in the place of `stop`.
Value ThreadLoop(Call& call) {
  if (call[2].is_none()) {
    if (call[1].is_unknown()) return call[1];
    if (!call[1].is_text())
      Fail(codes::kInvalidCall, "`T.thread_binding` needs the argument `thread`");
    std::swap(call[1], call[2]);
  }
  ir::For loop = LoopOf(call, LoopKind::kThreadBinding, call.Expr(0),
                        call[1].is_none() ? nullptr : ToExpr(call.in, call[1]));
  loop.thread_binding =
      ir::Make<ir::IterVar>(nullptr, ir::Make<ir::Var>(loop.loop_var->ty, "iter"),
                            ir::IterVar::IterType::kThreadIndex, std::string(call[2].text()));
  return OneLoop(call, std::move(loop));
}

Value Grid(Call& call) {
  const DataType dtype = DTypeOrVoid(call["dtype"]);
  build::LoopsFrame frame;
  frame.loops.reserve(call.Rest(0).size());
  std::vector<Value> vars;
  vars.reserve(call.Rest(0).size());
  for (const Value& range : call.Rest(0)) {
    const std::span<const Value> parts =
        HasMutableScalars(call.in.version) ? ItemsOf(range) : std::span(&range, 1);
    if (parts.empty() || parts.size() > 2)
      Fail(codes::kTypeMismatch, "`T.grid` takes extents, or pairs `(start, extent)`");
    Ref<Expr> extent = ToExpr(call.in, parts.back());
    Ref<Expr> min =
        parts.size() == 2 ? ToExpr(call.in, parts[0]) : ir::IntImm::Get(extent->dtype(), 0);
    vars.emplace_back(
        frame.loops.emplace_back(build::CountedLoop(std::move(min), std::move(extent), dtype))
            .loop_var);
  }
  return Framed(call, std::move(frame),
                vars.size() == 1 ? std::move(vars[0]) : Value::List(std::move(vars)));
}

Value Attribute(Call& call) {
  build::AttrsFrame frame;
  const auto add = [&](Ref<ir::Object> node, const Value& key, Ref<Expr> value) {
    if (!key.is_text() || !value)
      Fail(codes::kInvalidCall, "`T.attr` needs a node, a key and a value");
    if (RejectsPointerAttributes(call.in.version) && value->ty->Is<ir::PointerType>() &&
        RejectsPrintedForms(call.in))
      Fail(codes::kTypeMismatch, "an attribute's value cannot be a pointer in TVM 0.26");
    ir::AttrStmt& attr = frame.attrs.emplace_back();
    attr.node = std::move(node);
    attr.attr_key = key.text();
    attr.value = std::move(value);
  };
  const auto* dict = HasMutableScalars(call.in.version) ? call[0].As<Dict>() : nullptr;
  if (dict == nullptr) {
    add(Box(call.in, call[0]), call[1], call.Expr(2));
  } else {
    for (const auto& [key, value] : dict->entries)
      add(ir::Make<ir::Int>(0), key, ToExpr(call.in, value));
  }
  return Framed(call, std::move(frame));
}

Value NewThread(Call& call) {
  // TVM does not print the dtype, so a dump's variable takes that of its extent.
  const bool is_open = call.slots[1].span.empty() && call.in.is_dump;
  return call.tir().NewThread(call[0].text(), is_open ? DataType::Void() : call[1].dtype());
}

Value LaunchThread(Call& call) {
  Ref<Expr> extent = call.Expr(1);
  const Ref<ir::Var> thread = call[0].is_text()
                                  ? call.tir().NewThread(call[0].text(), extent->dtype())
                                  : call[0].As<ir::Var>();
  if (!thread)
    Fail(codes::kTypeMismatch, "`T.launch_thread` takes a thread or its tag, not {}",
         call[0].Describe());
  return Framed(call, call.tir().LaunchThread(*thread, std::move(extent)), thread);
}

Value Bind(Call& call) {
  Ref<Expr> value = call.Expr(0);
  Ref<ir::Var> var = call[2].As<ir::Var>();
  if (!var && !call[2].is_none())
    Fail(codes::kTypeMismatch, "`var` must be a variable, not {}", call[2].Describe());
  if (!var)
    var = ir::Make<ir::Var>(call[1].is_none() ? TypeOfValue(call.in, *value)
                                              : call[1].As<ir::Type>());
  return Flat(call, {build::Bind(var, std::move(value))}, var);
}

Value Assert(Call& call) {
  Ref<Expr> condition = call.Expr(0);
  if (!condition->dtype().element().Agrees(ir::kBool))
    Fail(codes::kTypeMismatch, "an assertion takes a bool, not {}",
         arith::DescribeType(*condition));
  Ref<Expr> kind = Call::Expr(call["error_kind"]);
  if (!kind) kind = ir::StringImm::Of("RuntimeError");
  return Framed(call, build::ScopeFrame{{ir::Make<ir::AssertStmt>(
                          std::move(condition), std::move(kind), call.Exprs(1))}});
}

Value While(Call& call) {
  ir::While loop;
  loop.condition = call.Expr(0);
  return Framed(call, std::move(loop));
}

Value If(Call& call) {
  build::IfFrame frame;
  frame.branch.condition = call.Expr(0);
  return Framed(call, std::move(frame));
}

template <class Statement>
Value EmitWithValue(Call& call) {
  // `T.evaluate(T.ret(x))`
  if (const auto* result = call[0].As<ir::Return>()) {
    call.tir().Emit(result, call.in.Own(call.span));
    return Value::None();
  }
  call.tir().Emit(ir::Make<Statement>(ToExpr(call.in, std::move(call[0]))), call.in.Own(call.span));
  return Value::None();
}

Value SetAttributes(Call& call) {
  const ir::Map& attrs = *call[0].As<ir::Map>();

  for (size_t i = 0; i < attrs.size(); ++i)
    call.tir().SetAttribute(attrs.keys[i]->value, attrs.values[i]);
  return Value::None();
}

Value SetResult(Call& call) {
  call.tir().SetResult(call[0].As<ir::Type>());
  return call[0];
}

Value StaticAssert(Call& call) {
  if (const auto* comparison = call[0].As<ir::Binary>();
      comparison != nullptr && !comparison->partial())
    Fail(codes::kTypeMismatch,
         "`T.static_assert` takes a Python value, and this is a TIR expression; `int(...)` gives a "
         "constant's value");
  if (!IsTruthy(call[0])) Fail(codes::kInvalidCall, "this assertion fails: {}", call[1].text());
  return Value::None();
}

#define LOOP "start: expr, stop: expr = None, *, annotations: dict = None, step: expr = None"
constexpr std::string_view kOldLoop = LOOP;
constexpr std::string_view kLoop = LOOP ", dtype: dtype = None";
constexpr std::string_view kOldSerial = LOOP ", unroll = None";
constexpr std::string_view kSerial = LOOP ", unroll = None, dtype: dtype = None";
#undef LOOP
constexpr std::string_view kBind = "value: expr, type_annotation: type = None, *, var = None";
constexpr dialect::Versions kUntyped = Until(Version::k26);
constexpr dialect::Versions kTyped = Since(Version::k27);

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"T.serial", kOldLoop, Loop<LoopKind::kSerial>, Until(Version::k24)},
    {"T.serial", kOldSerial, Loop<LoopKind::kSerial>, {Version::k25, Version::k26}},
    {"T.serial", kSerial, Loop<LoopKind::kSerial>, kTyped},
    {"T.parallel", kOldLoop, Loop<LoopKind::kParallel>, kUntyped},
    {"T.parallel", kLoop, Loop<LoopKind::kParallel>, kTyped},
    {"T.vectorized", kOldLoop, Loop<LoopKind::kVectorized>, kUntyped},
    {"T.vectorized", kLoop, Loop<LoopKind::kVectorized>, kTyped},
    {"T.unroll", kOldLoop, Loop<LoopKind::kUnrolled>, kUntyped},
    {"T.unroll", kLoop, Loop<LoopKind::kUnrolled>, kTyped},
    {"T.thread_binding",
     "start: expr, stop: any = None, thread: str = None, *, annotations: dict = None", ThreadLoop},
    {"T.grid", "*extents: any", Grid, kUntyped},
    {"T.grid", "*extents: any, dtype: dtype = None", Grid, kTyped},
    {"T.attr", "node, attr_key: str, value: expr", Attribute, Until(Version::k24)},
    {"T.attr", "node_or_dict, attr_key: str = None, value: expr = None", Attribute,
     Since(Version::k25)},
    {"T.env_thread", "thread_tag: str, dtype: dtype = 'int32'", NewThread},
    {"T.launch_thread", "thread, extent: expr", LaunchThread},
    {"T.LetStmt", kBind, Bind, Until(Version::k23)},
    {"T.bind", kBind, Bind, Since(Version::k24)},
    {"T.Bind", kBind, Bind, Since(Version::k24)},
    {"T.let", "=", [](Call&) { return Value::New<LetAnnotation>(nullptr); }, Since(Version::k25)},
    {"T.Assert", "condition: expr, message: exprs", Assert, Until(Version::k23)},
    {"T.Assert", "condition: expr, message: exprs, error_kind: expr = None", Assert,
     Since(Version::k24)},
    {"T.While", "condition: expr", While},
    {"T.If", "condition: expr", If},
    {"T.Then", "", [](Call& call) { return Framed(call, build::ThenFrame()); }},
    {"T.Else", "", [](Call& call) { return Framed(call, build::ElseFrame()); }},
    {"T.evaluate", "value: any", EmitWithValue<ir::Evaluate>},
    {"T.Return", "value: expr", EmitWithValue<ir::Return>, Since(Version::k26)},
    {"T.ret", "val: expr, *, span = None, dtype: any = None",
     [](Call& call) -> Value { return ir::Make<ir::Return>(call.Expr(0)); }, Until(Version::k25)},
    {"T.func_attr", "attrs: dict", SetAttributes},
    {"T.func_ret", "ret_type: type", SetResult},
    {"T.static_assert", "x, message: str = ''", StaticAssert, Since(Version::k25)},
});

}  // namespace

std::span<const BuiltinRow> TirStatementBuiltins() { return kRows; }

}  // namespace tvmscript::eval
