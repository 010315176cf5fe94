#pragma once

#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tvmscript/eval/evaluate.h"
#include "tvmscript/ir/expr.h"

namespace tvmscript::eval {

struct EditFacts;

/// What an evaluation finds out that the IR does not keep, for rules that must not resolve or infer
/// again. All syntax is the main file's. A macro adds its facts at each expansion.
struct Facts {
  /// A module, or a function inside or outside one.
  struct Built {
    ir::Ref<ir::Object> ir;
    const syntax::Node* statement;
  };

  /// A call of a built-in that TVM's parser reads.
  struct Call {
    const syntax::Node* node;
    /// By its usual name: `T.match_buffer`, `print`.
    std::string_view callee;
  };

  /// A string that a built-in is given, as an argument or as a key of one. Dtypes are left out.
  struct Text {
    std::string_view callee;
    std::string_view parameter;
    std::string_view text;
    Span argument;
  };

  /// An assignment in a prim_func that makes a new variable, whose name an outer block has bound.
  struct Shadowing {
    const syntax::Node* name;
    /// Variables, or the elements of mutable scalars.
    ir::Ref<ir::Expr> outer;
    ir::Ref<ir::Expr> inner;
  };

  /// An unknown expression as a formula over the host's unknown values, which are its variables.
  struct Formula {
    ir::Ref<ir::Expr> unknown;
    ir::Ref<ir::Expr> value;
  };

  /// A Relax annotation that TVM drops, although the value can never have that type.
  struct IgnoredAnnotation {
    Span span;
    ir::Ref<ir::Type> actual;
  };

  /// Null unless the caller wants these too.
  EditFacts* for_edits = nullptr;
  /// The file imports no more than TVM prints, so it is taken for a compiler's output.
  bool is_dump = false;
  std::vector<Built> built;
  /// The macros that nothing in the file calls. Each is read once, with unknown arguments.
  std::vector<Definition> idle_macros;
  std::vector<Call> calls;
  std::vector<Text> texts;
  std::vector<IgnoredAnnotation> ignored_annotations;
  std::vector<Shadowing> shadowings;
  /// For each of their variables, where its name is last read after the assignment; else zero.
  std::unordered_map<const ir::Object*, uint32_t> last_reads;
  /// The buffers that, whole or in part, are handed to code that cannot be followed.
  ir::List<ir::Var> lent_buffers;
  /// By the unknown expression.
  std::unordered_map<const ir::Expr*, Formula> formulas;
  /// Where each statement that was read starts.
  std::vector<uint32_t> statements;
  /// Owns the strings above.
  std::shared_ptr<const void> storage;
};

}  // namespace tvmscript::eval
