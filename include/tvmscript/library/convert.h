#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "tvmscript/ir/expr.h"
#include "tvmscript/library/node.h"

/// From values to IR. A value that does not fit is an error, never a wrap-around.
namespace tvmscript {

using Entries = std::vector<std::pair<Node, Node>>;

/// From a dtype's name, or a scalar type.
ir::DataType ToDataType(const Node& dtype);

/// A constant. Without a dtype an integer is the first of `int32`, `int64` and `uint64` that holds
/// it, and a float is `float32` or, beyond its range, `float64`. A vector dtype broadcasts.
Node Const(const Node& value, std::optional<ir::DataType> dtype = {},
           const std::optional<Location>& location = {});
/// `value` with each number and string in it as a constant. The keys of maps stay as they are.
Node Convert(const Node& value, const std::optional<Location>& location = {});
/// From a number, a string, an axis or an expression.
ir::Ref<ir::Expr> ToExpr(const Node& value);

Node MakeArray(std::vector<Node> items);
/// The keys are strings or IR nodes. A key that repeats takes its last value.
Node MakeMap(const Entries& entries);
/// `bytes` holds the elements in row-major order.
Node MakeTensor(ir::DataType dtype, std::vector<int64_t> shape, std::string bytes);

/// Whether arithmetic takes it: a number, an axis, or an expression of a scalar or vector dtype.
bool IsOperand(const Node& value);
/// Any `ir::Binary` or `ir::Unary` kind as a script's operator builds it, promoted and folded.
Node Apply(ir::Kind op, const Node& a, const Node& b);
Node Apply(ir::Kind op, const Node& a);
Node Cast(ir::DataType dtype, const Node& value);
/// What a host language's `if` makes of an expression: a constant's value, and for `a == b` or
/// `a != b` whether the two are one node. Throws for any other scalar.
bool IsTrue(const Node& value);

Node operator-(const Node& a);
inline Node operator+(const Node& a, const Node& b) { return Apply(ir::Kind::kAdd, a, b); }
inline Node operator-(const Node& a, const Node& b) { return Apply(ir::Kind::kSub, a, b); }
inline Node operator*(const Node& a, const Node& b) { return Apply(ir::Kind::kMul, a, b); }
/// For floats only; integers need `FloorDiv`.
inline Node operator/(const Node& a, const Node& b) { return Apply(ir::Kind::kDiv, a, b); }
inline Node FloorDiv(const Node& a, const Node& b) { return Apply(ir::Kind::kFloorDiv, a, b); }
inline Node FloorMod(const Node& a, const Node& b) { return Apply(ir::Kind::kFloorMod, a, b); }

}  // namespace tvmscript
