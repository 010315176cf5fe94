#pragma once

#include <string>
#include <vector>

#include "tvmscript/ir/expr.h"
#include "tvmscript/syntax/node.h"

namespace tvmscript::eval {

/// The further facts that a command needs to edit a file. All syntax is the main file's, and a
/// macro adds its facts at each expansion. With these, `Facts::calls` stays empty.
struct EditFacts {
  /// What a name that the file imports means within `scope`. Of two, the later holds.
  struct Meaning {
    syntax::Symbol symbol;
    Span scope;
    /// Its usual name, such as `T`, `T.block` or `tvm`; empty where it is bound to something else.
    std::string path;
  };

  struct Assignment {
    enum class Effect : uint8_t {
      kNames,       ///< The name stands for the value itself.
      kBinds,       ///< In TIR, it is a new variable.
      kBindsItems,  ///< In TIR, it stands for a tuple, whose items get variables with no use.
      kAliases,     ///< In Relax, the value is a scalar expression.
      kDeclares,    ///< In Relax, it is a symbol.
      kUnknown,
    };

    const syntax::Node* name;
    Effect effect;
    /// What is assigned, and what the name then stands for. Each is null unless it is an
    /// expression.
    ir::Ref<ir::Expr> given;
    ir::Ref<ir::Expr> bound;
  };

  /// An expression of the IR, at a place in the text.
  struct Placed {
    Span span;
    ir::Ref<ir::Expr> expr;
  };

  /// A call of a macro or a helper, by the outermost call that leads to it.
  struct Expansion {
    Span call;
    const syntax::Node* definition;
  };

  /// Set by the caller: names and keywords of other releases are read as they are meant.
  bool is_between_releases = false;

  std::vector<Meaning> meanings;
  std::vector<Assignment> assignments;
  /// The vectors that are loaded by a slice.
  std::vector<Placed> slice_loads;
  /// By the span of `x.name`, each `x` that is an expression and no buffer.
  std::vector<Placed> owners;
  std::vector<Expansion> expansions;
};

}  // namespace tvmscript::eval
