#pragma once

#include "tvmscript/base/function_ref.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::eval {

/// A name whose object the value of an expression may share something with.
struct ObjectSource {
  enum class Way : uint8_t {
    kSame,    ///< It is the object, a part of it, or holds it: `xs`, `xs[0]`, `[xs]`.
    kItem,    ///< It is a part that a call or a copy gives: `d.get(k)`, `list(xs)[0]`.
    kCopy,    ///< It is a new object with the same parts: `list(xs)`, `xs + ys`.
    kResult,  ///< It is whatever `callee` makes of the object: `f(xs)`.
    kCalled,  ///< It is what the object returns: `f()`.
  };

  syntax::Symbol name = 0;
  Way way = Way::kSame;
  /// Whether the expression selects a part, by a subscript or an attribute.
  bool is_part = false;
  const syntax::Node* callee = nullptr;
};

/// Visits the sources of `expression`, or with `of_items` those of the items that it gives.
void ForEachSource(const syntax::Tree& tree, const syntax::Node& expression,
                   FunctionRef<void(const ObjectSource&)> visit, bool of_items = false);

}  // namespace tvmscript::eval
