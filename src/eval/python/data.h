#pragma once

#include <optional>
#include <string>

#include "../steps.h"
#include "python.h"

/// What Python's operators, containers and built-ins share.
namespace tvmscript::eval {

/// A set. Python leaves its order open, so it can be searched and sorted, but not iterated over.
class Set final : public Cell {
 public:
  [[nodiscard]] std::string Describe() const override { return "a set"; }
  Value Attribute(Interpreter& in, std::string_view name) override;

  std::vector<Value> items;
};

/// A set of the distinct `items`, or unknown if some are.
Value MakeSet(Interpreter& in, std::vector<Value> items);

/// The dtype of `T.int32`, or of a scalar type.
std::optional<ir::DataType> AsDType(const Value& value);
/// The text of a string, or the name of a dtype, which TVM makes a kind of string.
std::optional<std::string> AsText(const Value& value);

/// Searches `value` and the containers below it, each of which is read once.
bool AnyPart(const Value& value, FunctionRef<bool(const Value&)> test);
/// Whether `value` is or holds an unknown value, or an expression that was built from one.
bool IsUncertain(const Value& value);
/// Throws `kUnsupported` if `IsUncertain`. It stands before a complaint that may then be wrong.
void RequireKnown(const Value& value);

/// Whether Python code could change the object, or one that it holds, in place.
bool IsMutable(const Value& value);

/// `bool(value)`, or nothing if that is unknown.
std::optional<bool> Truth(const Value& value);
/// `left == right`. Expressions that are no constants are equal by identity.
bool Equal(const Value& left, const Value& right);
/// `left == right` and `left < right`, with the work counted.
bool Equal(Interpreter& in, const Value& left, const Value& right);
bool Less(Interpreter& in, const Value& left, const Value& right);
/// The value itself if both are the same, or else an unknown one: the outcome of two paths.
Value Merge(Interpreter& in, const Value& one, const Value& other, FunctionRef<Value()> unknown);

/// Like `Iterate`, for a use to which the order does not matter.
std::vector<Value> Members(Interpreter& in, const Value& iterable);
/// `start + a + b + ...` for any operator.
Value Accumulate(Interpreter& in, syntax::Op op, Value start, const Value& iterable);
/// Stable. `key` may be None.
std::vector<Value> Sorted(Interpreter& in, std::vector<Value> items, const Value& key, bool reverse,
                          Span span);

/// Counts a search for `key`. Returns the unknown value that leaves its outcome open, or unbound.
Value UncertaintyOfKeys(Interpreter& in, const Dict& dict, const Value& key);
/// `container[index] = value` and `del container[index]`
void SetItem(Interpreter& in, const Value& container, const Value& index, Value value);
void DeleteItem(Interpreter& in, const Value& container, const Value& index);
/// `dict.update(source)`, from a dict or from pairs.
void Update(Interpreter& in, Dict& dict, const Value& source);

/// The place that an index from either end names among `size` items. Throws if there is none.
size_t Position(const Value& index, size_t size);
/// The places that a slice selects.
std::vector<size_t> Positions(const Slice& slice, size_t size);

}  // namespace tvmscript::eval
