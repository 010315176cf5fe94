#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tvmscript/syntax/tree.h"

/// Python's scopes, for all the code of a file. The evaluator resolves only what definitions need.
namespace tvmscript::migrate::host {

struct Variable;

struct Scope {
  enum class Kind : uint8_t { kModule, kClass, kFunction, kComprehension };
  Kind kind = Kind::kModule;
  Scope* parent = nullptr;
  /// With those that it declares `global` or `nonlocal`.
  std::unordered_map<syntax::Symbol, Variable*> variables;

  /// Whether `inner` is this scope, or sees its variables.
  [[nodiscard]] bool Reaches(const Scope* inner) const;
};

/// One name of an import statement.
struct Import {
  const syntax::Node* statement;
  const syntax::Node* alias;
  /// The module or block that holds the statement.
  const syntax::Node* block;
  const Scope* scope;
  /// Null for `*`.
  const Variable* variable;
  /// What is imported: `a.b` for `import a.b`, `from a import b` and `from a.b import *`.
  std::string path;
  /// What the variable stands for: `a` for `import a.b`, and otherwise `path`.
  std::string target;
  /// It stands directly in its scope's body.
  bool is_unconditional;
};

/// A variable and all the attributes after it, as in `tvm.tir.Var`.
struct Use {
  /// The whole expression, or the string of an annotation that holds it.
  const syntax::Node* node;
  Span span;
  std::string_view root;
  /// Nothing for a quoted name that the code never spells.
  std::optional<syntax::Symbol> symbol;
  const Scope* scope;
  /// Null for a built-in, or a name from `import *`.
  const Variable* variable = nullptr;
  /// It is all that `name = ...` assigns, and the uses of that name can be followed.
  bool is_aliased = false;
  /// Inside a TVMScript definition or macro.
  bool is_in_script = false;
  bool is_annotation = false;
};

struct Variable {
  std::string_view name;
  const Scope* scope = nullptr;
  std::vector<const Import*> imports;
  /// From `name = use`.
  std::vector<const Use*> aliased;
  /// From `name = use(...)`, and a parameter `name: use`.
  std::vector<const Use*> constructors;
  /// It is also bound to something that the three lists do not describe.
  bool is_rebound = false;
  /// Its name matters beyond its imports and uses: `__all__`, `global`, `del`, `name = None`,
  /// or `eval` anywhere.
  bool is_pinned = false;
  /// The end of its first binding.
  uint32_t bound_at = 0;
};

struct Word {
  std::string_view text;
  Span span;
};

/// As `Import::path`. A relative one starts with a dot.
std::string ImportedPath(const syntax::Tree& tree, const syntax::Node& statement,
                         const syntax::Node& alias);

/// Whether these import statements take anything from `tvm` besides `tvm.script`.
bool ImportsTvm(const syntax::Tree& tree, std::span<const syntax::Node* const> imports);

class Bindings {
 public:
  explicit Bindings(const syntax::Tree& tree);
  Bindings(const Bindings&) = delete;
  Bindings& operator=(const Bindings&) = delete;

  /// Those of a scope come before those of the scopes inside it.
  [[nodiscard]] const std::deque<Import>& imports() const { return imports_; }
  [[nodiscard]] const std::deque<Variable>& variables() const { return variables_; }
  [[nodiscard]] const std::deque<Use>& uses() const { return uses_; }

  [[nodiscard]] std::vector<Word> Words(const Use& use) const;
  /// The dotted name under `tvm` that an import, or an alias of one, gives it; or else empty.
  [[nodiscard]] std::string Meaning(const Variable* variable) const;
  [[nodiscard]] std::string Meaning(const Use& use) const;

 private:
  class Collector;

  const syntax::Tree& tree_;
  std::deque<Scope> scopes_;
  std::deque<Variable> variables_;
  std::deque<Import> imports_;
  std::deque<Use> uses_;
};

/// The imported variable at the end of a chain of aliases, or null.
const Variable* Origin(const Variable* variable);

}  // namespace tvmscript::migrate::host
