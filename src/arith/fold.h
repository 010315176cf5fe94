#pragma once

#include "tvmscript/ir/expr.h"

namespace tvmscript::arith {

/// What an operation comes to, decided without building a node.
struct Folding {
  enum class Outcome : uint8_t { kNone, kLeft, kRight, kInt, kFloat, kBool, kError };
  Outcome outcome = Outcome::kNone;
  int64_t integer = 0;
  double real = 0;
  const char* error = nullptr;

  explicit operator bool() const { return outcome != Outcome::kNone; }
};

/// `a` and `b` have one dtype.
Folding Fold(ir::Kind op, const ir::Expr& a, const ir::Expr& b);

/// The expression that `folding` stands for. Throws if that is an error.
ir::Ref<ir::Expr> Realize(const Folding& folding, const ir::Expr& a, const ir::Expr& b);

/// The node `a op b`, unchecked and unfolded.
inline ir::Ref<ir::Expr> BinaryNode(ir::Kind op, ir::Ref<ir::Expr> a, ir::Ref<ir::Expr> b) {
  const ir::Type* type = a->ty.get();
  if (op >= ir::Kind::kEQ) {
    const ir::DataType dtype = a->dtype();
    type = ir::PrimType::Get(dtype.is_vector() ? ir::kBool.WithLanes(dtype.lanes) : ir::kBool);
  }
  return ir::MakeKind<ir::Binary>(op, type, std::move(a), std::move(b));
}

}  // namespace tvmscript::arith
