#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tvmscript/base/list_index.h"
#include "tvmscript/build/attributes.h"
#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/ir/relax.h"

namespace tvmscript::build {

/// Builds one Relax function in normal form: every argument is a leaf or a tuple of leaves, and
/// every expression has a type. What is nested gets a binding named `gv`, `gv1` and so on, or `lv`
/// in a dataflow block. A method that throws `Error` leaves the builder usable.
class RelaxBuilder final : public dialect::RelaxTypeContext {
 public:
  struct Options {
    dialect::Version version = dialect::kNewest;
    /// The text was printed from IR, so its annotations and blocks are taken as they stand.
    bool verbatim = false;
    /// Infer the types of annotated calls too, and reject an annotation that cannot hold.
    bool verify = false;
    bool is_pure = true;
    bool is_private = false;
  };

  /// The name that a binding is given, with what the script says about it.
  struct Target {
    /// Empty for the next `gv` or `lv`.
    std::string_view name;
    Span span;
    ir::Ref<ir::Type> annotation;
    Span annotation_span;
  };

  /// One arm of an `if`, and the variable that its last statement binds.
  struct Branch {
    ir::Ref<ir::SeqExpr> body;
    ir::Ref<ir::Var> result;
  };

  RelaxBuilder(const Options& options, std::string_view name, ir::List<ir::Var> params);
  ~RelaxBuilder() override;

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const ir::Expr* BoundValue(const ir::Var& var) const override;
  [[nodiscard]] arith::Analyzer* analyzer() const override;

  /// `R.func_attr`
  void AddAttributes(const ir::Map& attrs);

  /// `target = value`. As in TVM, only a call with no nested calls takes the annotation's type.
  ir::Ref<ir::Var> Emit(ir::Ref<ir::Expr> value, const Target& target);
  /// `target = R.match_cast(value, type)`
  ir::Ref<ir::Var> EmitMatchCast(ir::Ref<ir::Expr> value, ir::Ref<ir::Type> type,
                                 const Target& target);
  /// Binds a variable that was made earlier, so that `function` could call itself.
  void EmitRecursive(ir::Ref<ir::Var> var, ir::Ref<ir::Function> function);
  /// `target: annotation` with no value, by which a dump introduces a variable that nothing binds.
  ir::Ref<ir::Var> DeclareFree(const Target& target);

  /// `with R.dataflow():`. Its end gives the variables that outlive it.
  void BeginDataflow();
  ir::List<ir::Var> EndDataflow();
  /// `R.output(...)`: closes the dataflow block to further bindings. Each variable follows.
  void BeginOutputs();
  void Output(const ir::Var& var);
  [[nodiscard]] bool in_dataflow() const { return sequences_.back().in_dataflow; }
  [[nodiscard]] bool has_outputs() const { return sequences_.back().has_outputs; }

  /// Collects the following bindings apart, until `EndBranch` or `EndMacro`.
  void BeginSequence();
  /// `suffix` tells the arm's own variable from that of the `if`. Empty if the arm binds nothing.
  Branch EndBranch(std::string_view suffix);
  ir::Ref<ir::Var> EmitIf(ir::Ref<ir::Expr> condition, const Branch& then, const Branch& otherwise);
  /// The bindings join the function where the result is first used.
  ir::Ref<ir::SeqExpr> EndMacro(ir::Ref<ir::Expr> result);

  void Return(ir::Ref<ir::Expr> value);
  [[nodiscard]] bool has_returned() const { return static_cast<bool>(result_); }
  /// After `Return`. `declared` may be null; as in TVM, a more exact inferred type replaces it.
  ir::Ref<ir::Function> Finish(ir::Ref<ir::Type> declared);

 private:
  /// The body of the function, of a branch or of a macro.
  struct Sequence {
    ir::List<ir::BindingBlock> blocks;
    /// Of the open block.
    ir::List<ir::Binding> bindings;
    bool in_dataflow = false;
    bool has_outputs = false;
    /// Where the open `with R.dataflow():` starts in `blocks`.
    size_t first_dataflow_block = 0;
    size_t outer_symbols = 0;
    /// Each nested expression that the open block has bound, with its variable.
    std::unordered_map<const ir::Expr*, std::pair<ir::Ref<ir::Expr>, ir::Ref<ir::Var>>> hoisted;
  };

  // relax_normal_form.cc
  ir::Ref<ir::Expr> Normalize(ir::Ref<ir::Expr> expr, const Target* target = nullptr);
  ir::Ref<ir::Expr> NormalizeArgument(ir::Ref<ir::Expr> expr);
  ir::Ref<ir::Expr> NormalizeCall(const ir::Ref<ir::Expr>& expr, const Target* target);
  ir::Ref<ir::Expr> NormalizeTuple(const ir::Ref<ir::Expr>& expr);
  ir::Ref<ir::Expr> NormalizeItem(ir::Ref<ir::Expr> expr, const Target* target);
  ir::Ref<ir::Expr> Splice(const ir::SeqExpr& macro);
  void Verify(const ir::Call& call, const Target* annotated) const;
  void CheckAnnotation(const Target& target, const ir::Type& actual) const;
  ir::Ref<ir::Type> TypeOfBinding(const ir::Expr& value, const Target& target) const;

  // relax_builder.cc
  ir::Ref<ir::Var> NewVar(ir::Ref<ir::Type> type, const Target& target);
  void Append(ir::Ref<ir::Binding> binding);
  void CheckOpen() const;
  void CloseBlock();
  ir::Ref<ir::SeqExpr> EndSequence(ir::Ref<ir::Expr> result);
  void AdoptVoidOutput(const ir::Var& var);
  void DefineSymbols(const ir::Type& type);
  /// `type` in terms of the first `count` symbols.
  ir::Ref<ir::Type> Erase(const ir::Type& type, size_t count) const;

  Options options_;
  std::string name_;
  ir::List<ir::Var> params_;
  Attributes attrs_;
  ir::Ref<ir::Expr> result_;
  std::vector<Sequence> sequences_;
  uint32_t plain_names_ = 0;
  uint32_t dataflow_names_ = 0;
  /// How often normalizing has put something else in an expression's place.
  size_t replacements_ = 0;

  /// The symbols in scope, those of the parameters first.
  ir::List<ir::Var> symbols_;
  ListIndex<const ir::Var*> symbol_index_;
  size_t param_symbols_ = 0;

  // Few functions need these, so each is brought up to date when it is asked for.
  ir::List<ir::Binding> history_;
  mutable std::unordered_map<const ir::Var*, const ir::Expr*> bound_values_;
  mutable size_t indexed_ = 0;
  mutable std::unique_ptr<arith::Analyzer> analyzer_;
};

/// Whether `expr` can be an argument, once its fields can if it is a tuple.
bool IsRelaxLeaf(const ir::Expr& expr);

/// The type of a normalized expression. A constant whose data a dump left out is some tensor.
ir::Ref<ir::Type> RelaxTypeOf(const ir::Expr& expr);

/// `tuple[index]`, typed if `tuple` is known to be a tuple. Throws if there is no such field.
ir::Ref<ir::Expr> RelaxTupleItem(ir::Ref<ir::Expr> tuple, int64_t index);

}  // namespace tvmscript::build
