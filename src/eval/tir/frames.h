#pragma once

#include <optional>

#include "tir.h"
#include "tvmscript/build/tir_builder.h"

namespace tvmscript::eval {

/// `T.serial(4)`, `T.sblock("b")`: a frame that has not been entered yet.
class FrameValue final : public Cell {
 public:
  FrameValue(build::Frame frame, Value result, Span span)
      : frame_(std::move(frame)), result_(std::move(result)), span_(span) {}
  [[nodiscard]] std::string Describe() const override { return is_loop() ? "a loop" : "a scope"; }
  /// `__enter__` and `__exit__`, for helpers that call them by hand.
  Value Attribute(Interpreter& in, std::string_view name) override;

  [[nodiscard]] bool is_loop() const { return std::holds_alternative<build::LoopsFrame>(frame_); }

  /// Opens the frame, and returns what it yields. Unless it is left, it ends with the one around
  /// it.
  Value Enter(Interpreter& in);
  /// The same where no `with` gives it a body, so that a flat statement needs no scope.
  Value EnterForTheRest(Interpreter& in);
  void Leave(const Interpreter& in);

 private:
  build::TirBuilder& Begin(const Interpreter& in);

  build::Frame frame_;
  Value result_;
  Span span_;
  bool entered_ = false;
  std::optional<size_t> depth_;
};

/// The value of a built-in that makes a frame.
inline Value Framed(const Call& call, build::Frame frame, Value result = Value::None()) {
  return Value::New<FrameValue>(std::move(frame), std::move(result), call.in.Own(call.span));
}

/// The value of a built-in that makes flat statements: in 0.23 a frame, later `result` at once.
Value Flat(const Call& call, ir::List<ir::Stmt> statements, Value result);

/// Adds a statement that stands at `span` to the function being built.
inline void Emit(const Interpreter& in, ir::Ref<ir::Stmt> statement, Span span) {
  in.context.tir->Emit(std::move(statement), in.Own(span));
}

}  // namespace tvmscript::eval
