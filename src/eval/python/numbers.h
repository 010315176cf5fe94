#pragma once

#include <compare>
#include <optional>

#include "../interpreter.h"

/// Python's ints and floats.
namespace tvmscript::eval {

/// Holds every int that a `Value` can, and the sum of any two.
using WideInt = __int128_t;

struct Number {
  bool is_float = false;
  WideInt integer = 0;
  /// Set for an int too.
  double real = 0;
};

/// Of a bool, an int, a float or a TIR constant.
std::optional<Number> AsNumber(const Value& value);
/// The same, but throws for anything else.
Number ToNumber(const Value& value);
/// An int as an index or a count takes it. Throws for anything else.
int64_t ToIndex(const Value& value);

/// Each throws `kUnsupported` if the int needs more than 64 bits.
Value FromWide(WideInt integer);
Value Truncate(double real);

/// Exact, also between an int and a float.
std::partial_ordering Compare(const Number& left, const Number& right);
/// An arithmetic or bit operator. Unbound if Python does not have it for such numbers.
Value Arithmetic(syntax::Op op, const Number& left, const Number& right);

}  // namespace tvmscript::eval
