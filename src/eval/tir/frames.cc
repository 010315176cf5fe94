#include "frames.h"

#include <array>

#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

constexpr auto kMethods = std::to_array<BuiltinRow>({
    {"__enter__", "self", [](Call& call) { return call[0].As<FrameValue>()->Enter(call.in); }},
    {"__exit__", "self, *exception",
     [](Call& call) {
       call[0].As<FrameValue>()->Leave(call.in);
       return Value::None();
     }},
});

}  // namespace

Value FrameValue::Attribute(Interpreter& in, std::string_view name) {
  Value method = FindMethod(in, kMethods, Value::Share(*this), name);
  if (!method.is_bound())
    Fail(codes::kUnsupported, "the attribute `{}` of a frame is not supported", name);
  return method;
}

build::TirBuilder& FrameValue::Begin(const Interpreter& in) {
  if (in.context.tir == nullptr)
    Fail(codes::kInvalidStatement, "{} of TIR can only stand in a prim_func", Describe());
  if (std::exchange(entered_, true))
    Fail(codes::kUnsupported, "entering {} twice is not supported", Describe());
  return *in.context.tir;
}

Value FrameValue::Enter(Interpreter& in) {
  build::TirBuilder& builder = Begin(in);
  depth_ = builder.Open(std::move(frame_), span_);
  return result_;
}

Value FrameValue::EnterForTheRest(Interpreter& in) {
  auto* scope = std::get_if<build::ScopeFrame>(&frame_);
  if (scope == nullptr) return Enter(in);
  build::TirBuilder& builder = Begin(in);
  for (ir::Ref<ir::Stmt>& statement : scope->opening) builder.Emit(std::move(statement), span_);
  return result_;
}

void FrameValue::Leave(const Interpreter& in) {
  if (!depth_ || in.context.tir == nullptr)
    Fail(codes::kInvalidStatement, "{} is left, but was not entered", Describe());
  in.context.tir->Close(*std::exchange(depth_, std::nullopt));
}

Value Flat(const Call& call, ir::List<ir::Stmt> statements, Value result) {
  if (!HasFlatStatements(call.in.version))
    return Framed(call, build::ScopeFrame{std::move(statements)}, std::move(result));
  for (ir::Ref<ir::Stmt>& statement : statements)
    call.tir().Emit(std::move(statement), call.in.Own(call.span));
  return result;
}

bool IsTirFrame(const Value& value) { return value.As<FrameValue>() != nullptr; }

void WithTirFrame(Interpreter& in, const Value& frame, FunctionRef<void(const Value&)> body) {
  FrameValue& entered = *frame.As<FrameValue>();
  body(entered.Enter(in));
  entered.Leave(in);
}

}  // namespace tvmscript::eval
