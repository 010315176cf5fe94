#pragma once

#include "builtin.h"

/// What work costs, in the steps that `Interpreter::Step` counts. One step stands for about 100 ns
/// or 100 bytes. Work in proportion to text that is read once is free, so no dump is too long.
/// Each function throws past the limit.
namespace tvmscript::eval {

/// Whether the code being read is Python's or a macro's, either of which may be read many times.
inline bool MayRepeat(const Interpreter& in) {
  return !in.context.is_script || !in.call_sites.empty();
}

// Syntax.

/// Counts one more reading of `code`. The blocks of a `for`, `while`, `if` or `with` in it are
/// left to their own statements.
void CountReading(Interpreter& in, const Node& code);
/// The same with all its blocks. The first reading of each `def`, `class` or body is free.
void CountWholeReading(Interpreter& in, const Node& code);

// Python's values.

/// Counts the making of `count` items. Throws if one container cannot hold them.
void CountItems(Interpreter& in, uint64_t count);
/// Counts one quick pass through `size` keys or bytes.
void CountSearch(Interpreter& in, size_t size);
/// Counts `times` looks at each item and byte in `value`, at any depth. A small value is free.
void CountScan(Interpreter& in, const Value& value, uint64_t times = 1);
/// Counts a search for `key`.
void CountLookup(Interpreter& in, const Dict& dict, const Value& key);
/// The same, and the entry that it may make.
void CountEntry(Interpreter& in, const Dict& dict, const Value& key);
/// Counts a search that may try `part` at each place in `text`.
void CountTextSearch(Interpreter& in, std::string_view text, std::string_view part);
/// Counts the filling of a pattern whose fields start with `mark`, and may each read all `values`.
void CountFormatting(Interpreter& in, std::string_view pattern, char mark, const Value& values);

// The IR.

/// The height of a sum of two variables.
inline constexpr int kLowExpression = 3;
/// Up to this height a tree is small, however often its parts repeat.
inline constexpr int kLowTree = 12;

/// Whether `CountUse` may find anything to count, which is quicker to tell.
inline bool MayCost(const Interpreter& in, const ir::Object& node) {
  if (MayRepeat(in)) return true;
  return node.Is<ir::Var>() ? node.height() > kLowTree
                            : node.height() > kLowExpression && !node.unique();
}

/// Counts the making of IR from `arguments`, as far as their text does not spell it out.
void CountConversion(Interpreter& in, const Arguments& arguments);
/// Counts what an expression whose value is `node` adds to the trees that printing and checking
/// walk. Each use of a shared tree costs its size, so that doubling one meets the limit.
void CountUse(Interpreter& in, const ir::Object& node);
/// The same for the parts that a built-in has used more than once in `result`, as `T.abs` does.
void CountDuplicates(Interpreter& in, const ir::Object& result);

}  // namespace tvmscript::eval
