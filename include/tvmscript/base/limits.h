#pragma once

#include <cstddef>
#include <cstdint>

/// Every bound on input. docs/limits.md states them for users.
namespace tvmscript::limits {

inline constexpr size_t kFileBytes = size_t{256} << 20;
/// Open brackets, and separately indented blocks.
inline constexpr uint32_t kNesting = 200;
/// The height of a syntax tree or of an IR tree. `kStackBytes` fits a recursion this deep.
inline constexpr uint32_t kTreeHeight = 4000;
inline constexpr size_t kStackBytes = size_t{256} << 20;
/// Calls of macros, lambdas and helper functions inside one another.
inline constexpr uint32_t kCallDepth = 100;
/// The work that one file asks for beyond its own length; see src/eval/steps.cc.
inline constexpr uint64_t kEvaluationSteps = 5'000'000;
/// Nodes that the simplifier visits for one expression, before it leaves that as it is.
inline constexpr uint64_t kSimplifierSteps = 1'000'000;
/// Items of a computed list or tuple, and bytes of a computed string.
inline constexpr size_t kComputedSize = size_t{1} << 20;
/// The lists that Relax's inference makes from a rank or a count, and the nodes of one size.
inline constexpr int64_t kInferredCount = 1 << 16;
/// Statements of one function that `diff` compares.
inline constexpr size_t kComparedStatements = 5'000'000;
/// Names that one file's misspellings are compared with, before suggestions stop.
inline constexpr size_t kComparedNames = 100'000;

}  // namespace tvmscript::limits
