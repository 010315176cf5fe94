#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "names.h"
#include "tvmscript/base/function_ref.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/print/print.h"
#include "var_uses.h"
#include "writer.h"

namespace tvmscript::print {

/// An indented block of statements, or what TVM would treat as one. Its names end with it.
struct Frame {
  /// The statement or function whose variables it may declare.
  const ir::Object* owner = nullptr;
  size_t depth = 0;
  /// Where its current statement starts, or nothing while its header is being written.
  std::optional<size_t> statement_start;
  /// Declarations that the header asked for, which open the body.
  std::string prelude;
  std::vector<const ir::Var*> definitions;
};

/// A Relax function that is being printed.
struct RelaxScope {
  Frame* frame = nullptr;
  bool in_signature = false;
  /// Whether `cls = Module` has been written.
  bool has_alias = false;
  /// The symbols that the signature introduces: as type variables, and in quotes.
  std::unordered_set<const ir::Var*> type_vars;
  std::unordered_set<const ir::Var*> quoted;
};

/// The state that all parts of the printer share.
class Printer {
 public:
  explicit Printer(const Options& options);

  const Options& options;
  const dialect::Version version;
  Writer out;
  Names names;

  /// The module being printed, or null, and what the text calls it.
  const ir::IRModule* module = nullptr;
  std::string_view module_name;
  /// Inside a Relax function, scalars are spelt differently.
  bool in_relax = false;
  bool in_prim_func = false;
  /// Inside a prim_func whose buffers have no layout by default.
  bool in_s_tir = false;
  /// False in an excerpt, whose free variables are declared elsewhere.
  bool declares = true;
  /// The text is a whole definition, which Python must be able to read.
  bool is_script = false;

  /// In 0.25, which has both views and data variables: the buffer that each variable came with.
  std::unordered_map<const ir::Expr*, ir::Ref<ir::Var>> data_owners;

  /// Outermost first.
  std::deque<RelaxScope> relax_scopes;
  /// The constants of the `metadata` table, and the index of each.
  ir::List<ir::Object> metadata;
  std::unordered_map<const ir::Object*, size_t> metadata_indices;

  /// What the header and footer must mention.
  struct Needs {
    bool ir = false;
    bool tir = false;
    bool relax = false;
    bool type_params = false;
    bool omitted_metadata = false;
    /// The import of `TypeVar`, once a function that needs it has ended.
    bool typing = false;
    /// Those of each function in turn, so some more than once.
    std::vector<std::string> type_vars;

    /// Adds those of a later part of the text.
    void Add(const Needs& later);
  } needs;
  /// Whether a local function's header has shown the needs so far.
  bool has_shown_needs = false;

  /// Each writes `I.name`, `T.name` or `R.name`.
  Writer& I(std::string_view name) { return Prefixed(needs.ir, options.ir_prefix, name); }
  Writer& T(std::string_view name) { return Prefixed(needs.tir, options.tir_prefix, name); }
  Writer& R(std::string_view name) { return Prefixed(needs.relax, options.relax_prefix, name); }

  /// Writes one of `kBareNames`.
  Writer& Bare(std::string_view name) {
    bare_names_.insert(name);
    return out << name;
  }
  /// The bare names that the text so far needs, and that a variable has had too.
  [[nodiscard]] std::vector<std::string_view> HiddenNames() const;

  /// Starts a statement of the innermost frame.
  Writer& Statement() {
    frames_.back().statement_start = out.position();
    return out.Line();
  }

  /// Opens a frame before its header is written. Its body is indented, unless `inline_body`.
  void Open(const ir::Object& owner, bool inline_body = false);
  /// Ends the header: with a colon, unless the body is inline.
  void BeginBody();
  void Close();

  [[nodiscard]] Frame& frame() { return frames_.back(); }
  [[nodiscard]] const std::deque<Frame>& frames() const { return frames_; }
  /// The narrowest open frame that holds every use of `var`.
  Frame& HomeOf(const ir::Var& var);
  /// Starts a function, or a fragment: the innermost frame is the widest home from now on.
  void SetRoot(const ir::Object& root);
  const VarUses& uses();

  /// Names `var` until `home` closes, unless it has a name.
  std::string_view Define(const ir::Var& var, Frame& home);
  std::string_view Define(const ir::Var& var) { return Define(var, frame()); }
  void DefineAs(const ir::Var& var, std::string_view expression, Frame& home);

  /// Adds the line that `write` writes to `home`, before that frame's current statement.
  void Declare(Frame& home, FunctionRef<void()> write);

 private:
  Writer& Prefixed(bool& needed, std::string_view prefix, std::string_view name) {
    needed = true;
    return out << prefix << '.' << name;
  }

  std::deque<Frame> frames_;
  std::unordered_set<std::string_view> bare_names_;
  const ir::Object* root_ = nullptr;
  size_t root_frame_ = 0;
  std::optional<VarUses> uses_;
};

/// Writes `items` with commas between them.
template <class Items>
void Join(Writer& out, const Items& items, const auto& write) {
  Comma comma;
  for (const auto& item : items) {
    out << comma;
    write(item);
  }
}

/// `[a, b]`
template <class Items>
void Bracketed(Writer& out, const Items& items, const auto& write) {
  Join(out << '[', items, write);
  out << ']';
}

/// `(a, b)`, `(a,)`
template <class Items>
void Parenthesized(Writer& out, const Items& items, const auto& write) {
  Join(out << '(', items, write);
  out << (items.size() == 1 ? ",)" : ")");
}

}  // namespace tvmscript::print
