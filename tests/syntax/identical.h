#pragma once

#include <algorithm>

#include "tvmscript/syntax/tree.h"

namespace tvmscript::syntax {

inline bool AreIdentical(const Node& one, const Node& other) {
  if (one.kind != other.kind || one.op != other.op || one.flags != other.flags ||
      one.span != other.span)
    return false;
  if (one.kind == Kind::kName) return one.symbol() == other.symbol();
  if (one.kind == Kind::kString || one.kind == Kind::kBytes) return one.string() == other.string();
  if (one.kind == Kind::kInteger) return one.integer() == other.integer();
  if (one.kind == Kind::kFloat || one.kind == Kind::kImaginary) return one.real() == other.real();
  return std::ranges::equal(one.children(), other.children(), AreIdentical);
}

/// Whether two parses of one text gave the same.
inline bool AreIdenticalTrees(const Tree& one, const Tree& other) {
  return AreIdentical(one.root(), other.root()) &&
         std::ranges::equal(one.spellings(), other.spellings()) &&
         std::ranges::equal(one.comments(), other.comments()) &&
         one.diagnostics().size() == other.diagnostics().size();
}

}  // namespace tvmscript::syntax
