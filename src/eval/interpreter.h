#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "scope.h"
#include "tvmscript/base/error.h"
#include "tvmscript/base/function_ref.h"
#include "tvmscript/eval/evaluate.h"

namespace tvmscript::build {
class RelaxBuilder;
class TirBuilder;
}  // namespace tvmscript::build

namespace tvmscript::eval {

class Library;
class ModuleMembers;
class NameRecorder;
class Symbols;

using syntax::Node;

/// What is being read at the moment. Copy it, change it and enter it with `Interpreter::Enter`.
struct Context {
  const File* file = nullptr;
  std::shared_ptr<Scope> scope;
  /// Whether TVM's parser reads this code, and not Python: then comparisons do not fold.
  bool is_script = false;
  /// Inside a lazy binding of the host: a mistake there is no finding, and gives an unknown value.
  bool is_host = false;
  /// Under an unknown condition, where a helper that raises is no mistake.
  bool may_not_run = false;
  /// Inside quotes: the string that stands for every place in `file`.
  const Label* quoted_at = nullptr;

  /// The definitions being built, each null outside its own kind. At most one builder is set.
  ModuleMembers* module = nullptr;
  build::TirBuilder* tir = nullptr;
  build::RelaxBuilder* relax = nullptr;
  /// The symbols of the function being built.
  Symbols* symbols = nullptr;
};

/// The state of one evaluation, which all parts of the evaluator share.
class Interpreter {
 public:
  Interpreter(const syntax::Tree& tree, const Options& options, dialect::Version version);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter();

  const Options& options;
  const dialect::Version version;
  /// The file imports no more than TVM prints, so it is taken for text that TVM printed.
  const bool is_dump;
  /// The file's markers conflict, and it has its one finding: other releases' names are accepted.
  bool is_between_releases = false;
  Context context;
  /// How often each TIR macro's body has been expanded.
  std::unordered_map<const Node*, int> expansions;
  /// Stands for every unknown value that the host binding being evaluated has met, or unbound.
  Value host_gaps;
  /// What unknown values are if they are integers; see recording.h.
  ir::List<ir::Expr> formulas;
  /// The formula of `config.size`, by that of `config` and the name.
  std::map<std::pair<uint32_t, NameId>, uint32_t> member_formulas;
  /// Null unless an editor asks; see name_recording.h. Only one thread may use it.
  NameRecorder* names = nullptr;
  [[nodiscard]] Library& library() { return *library_; }

  /// Makes a context current until its own end.
  class Enter {
   public:
    Enter(Interpreter& interpreter, Context context)
        : interpreter_(interpreter),
          outer_(std::exchange(interpreter.context, std::move(context))) {}
    Enter(const Enter&) = delete;
    Enter& operator=(const Enter&) = delete;
    ~Enter() { interpreter_.context = std::move(outer_); }

   private:
    Interpreter& interpreter_;
    Context outer_;
  };

  // Names.

  [[nodiscard]] const File& main_file() const { return *main_file_; }
  /// Starts to read another tree, which must outlive the interpreter.
  const File& AddFile(const syntax::Tree& tree);
  /// Parses `text`, once, as a file of one expression. Throws if it is none.
  const File& ParseExpression(std::string_view text);
  /// Of a `kName` in the current file.
  [[nodiscard]] NameId Id(const Node& name) const { return context.file->ids[name.symbol()]; }
  NameId Id(std::string_view spelling);
  [[nodiscard]] std::string_view Spelling(NameId name) const { return spellings_[name]; }
  [[nodiscard]] std::string_view Spelling(const Node& name) const { return Spelling(Id(name)); }
  /// The innermost binding, or unbound.
  [[nodiscard]] Value Lookup(NameId name) const;
  void Bind(const Node& name, Value value) const;
  /// Has the scope cleared when the interpreter ends. For any scope that a closure captures.
  void ClearAtEnd(const std::shared_ptr<Scope>& scope) { captured_.insert(scope); }

  // Findings.

  /// The calls of macros and helpers that are under way, which a finding inside them shows.
  std::vector<Label> call_sites;
  /// How many of the script's own names have been compared with misspelt ones; see `SuggestAmong`.
  size_t compared_names = 0;
  /// A place in the current file.
  [[nodiscard]] Label At(Span span, std::string message = {}) const;
  /// Reports a finding, once for each place, and returns the unknown value that stands for it.
  /// In the host, or for `kUnsupported`, the value is an ordinary unknown one that says why.
  Value Report(Code code, Span span, std::string message, std::vector<Label> related = {},
               Fix fix = {});
  /// Rethrows an exceeded limit, which ends the definition.
  Value Report(const Error& error, Span span);
  /// A new unknown value. `why` is a clause: "`np.random.rand` is not run".
  Value Unknown(Span span, std::string why, std::string settable_name = {});
  /// An unknown value that is read back from partial IR, and whose gap is therefore on record.
  static Value StillUnknown();
  /// The unknown result of an operation on values of which at least one holds an unknown one.
  Value UnknownOf(std::span<const Value> operands);
  /// Records that the definition being built depends on an unknown value.
  void NoteGap(const Origin& origin);
  /// The gaps since the last call.
  std::vector<Gap> TakeGaps();
  Diagnostics TakeDiagnostics() { return std::move(diagnostics_); }

  /// The span that IR may carry. For text from another file it is the call that leads there.
  [[nodiscard]] Span Own(Span span) const { return context.file == main_file_ ? span : OwnCall(); }
  void Place(const ir::Object& node, Span span) const { node.Place(Own(span)); }

  // Limits.

  /// Counts interpreted calls, iterations and computed items. Throws past the limit.
  void Step(uint64_t count = 1);
  [[nodiscard]] uint64_t steps() const { return steps_; }
  /// Counts one more reading of `code`, by its length.
  void StepThrough(const Node& code) { Step((code.span.end - code.span.begin) / kBytesPerStep); }
  /// Counts one level of calls while it lives. Throws past the limit, or if the stack runs low.
  class Nested {
   public:
    explicit Nested(Interpreter& interpreter, uint32_t levels = 1);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { interpreter_.depth_ -= levels_; }

   private:
    Interpreter& interpreter_;
    uint32_t levels_;
  };
  /// A computed string, kept for as long as the interpreter. Throws past the limit.
  Value Keep(std::string text);

 private:
  struct Quotation;
  static constexpr size_t kBytesPerStep = 16;

  [[nodiscard]] Span OwnCall() const;

  std::deque<File> files_;
  const File* main_file_ = nullptr;
  std::vector<std::string_view> spellings_;
  std::unordered_map<std::string_view, NameId> other_names_;
  std::unordered_map<std::string_view, std::unique_ptr<Quotation>> quotations_;
  std::deque<std::string> texts_;
  std::unique_ptr<Library> library_;
  std::set<std::shared_ptr<Scope>> captured_;

  Diagnostics diagnostics_;
  std::set<std::tuple<const Source*, uint32_t, uint32_t, std::string_view>> reported_;
  std::deque<Origin> origins_;
  std::unordered_set<const Origin*> noted_;
  std::vector<Gap> gaps_;

  uint64_t steps_ = 0;
  uint32_t depth_ = 0;
  const char* stack_start_;
};

/// The value of an expression. It throws only for an exceeded limit: a mistake is reported where it
/// is, and gives an unknown value.
Value Eval(Interpreter& in, const Node& expression);
/// Appends the values of `expressions`, with starred ones spread. If one that is starred is
/// unknown, returns it, and else returns unbound.
Value EvalItems(Interpreter& in, std::span<const Node> expressions, std::vector<Value>& items);

/// Calls `bind` with each name, attribute or subscript in `target` and its part of `value`. Every
/// part of an unknown value is unknown; so is every part if they do not fit, which is reported.
void Unpack(Interpreter& in, const Node& target, Value value,
            FunctionRef<void(const Node&, Value)> bind);

}  // namespace tvmscript::eval
