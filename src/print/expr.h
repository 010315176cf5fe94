#pragma once

#include "printer.h"

/// Scalar expressions, their types, and attribute values.
namespace tvmscript::print {

/// Python's, from loosest to tightest.
enum class Precedence : uint8_t {
  kAny,
  kOr,
  kAnd,
  kNot,
  kComparison,
  kBitOr,
  kBitXor,
  kBitAnd,
  kShift,
  kSum,
  kProduct,
  kUnary,
  kAtom,
};

/// In parentheses if it binds more loosely than `least`. A free variable is declared on the way.
void PrintExpr(Printer& p, const ir::Expr& expr, Precedence least = Precedence::kAny);
/// `a, b`
void PrintExprs(Printer& p, const ir::List<ir::Expr>& exprs);
/// `[a, b]`
void PrintExprList(Printer& p, const ir::List<ir::Expr>& exprs);
/// `range.min + range.extent`
void PrintEnd(Printer& p, const ir::Expr& min, const ir::Expr& extent);

/// A TIR type as an annotation: `T.int32`, `T.handle("int8", "global")`.
void PrintType(Printer& p, const ir::Type& type);
/// `"float32"`
void PrintDType(Printer& p, ir::DataType dtype);
/// What makes a new variable like `var`: `T.int32()`.
void PrintNewVar(Printer& p, const ir::Var& var);

/// Anything that an attribute may hold. Null is `None`.
void PrintValue(Printer& p, const ir::Object* value);
/// `{"a": 1}`, sorted by key, with only the keys that `keep` accepts.
void PrintDict(Printer& p, const ir::Map& map, FunctionRef<bool(std::string_view)> keep);
void PrintDict(Printer& p, const ir::Map& map);
/// `, annotations={...}`, or nothing for null.
void PrintAnnotations(Printer& p, const ir::Ref<ir::Map>& annotations);
/// `name=value`, or `**{"name": value}` if the name is no identifier.
void PrintKeyword(Printer& p, std::string_view name, const ir::Object* value);
/// The positions of the map's entries, sorted by key.
std::vector<size_t> SortedEntries(const ir::Map& map);

}  // namespace tvmscript::print
