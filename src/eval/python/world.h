#pragma once

#include <unordered_map>
#include <unordered_set>

#include "python.h"

namespace tvmscript::eval {

/// The outermost scope, under every module: the names of a dump, `-D`, and the imported files.
class World final : public LazyNames {
 public:
  /// Makes the outermost scope.
  static std::shared_ptr<Scope> NewScope(Interpreter& in);
  /// The one that the current scope lies in.
  static World& Of(const Interpreter& in);

  World(Interpreter& in, const std::shared_ptr<Scope>& scope);
  Value Find(NameId name) override { return Defined(name); }
  void List(std::vector<NameId>& /*names*/) const override {}

  /// What `-D` sets `name` to, or unbound.
  Value Defined(NameId name);
  /// Notes a name that `-D` may set. It may set a parameter even if nothing reads that.
  void Offer(NameId name, bool is_parameter);
  void ReportUnusedDefines();

  /// The scope of one of the project's files, as it is once imported.
  const std::shared_ptr<Scope>& ModuleScope(const syntax::Tree& tree);
  [[nodiscard]] bool has_read_files() const { return !modules_.empty(); }

  /// Each `def` and `class` of host code whose name has been looked up.
  std::unordered_set<const Node*> used_definitions;
  /// Each module, `def` and `class` in which a name has given a value with a state, such as a list.
  std::unordered_set<const Node*> mutable_scopes;

  /// A plain `class` statement.
  struct ClassStatement {
    const File* file;
    const Node* statement;
  };
  /// Those in the files read so far that are called `name`, or have a method so called.
  std::vector<ClassStatement> ClassesWith(std::string_view name);

 private:
  void IndexClasses(const File& file, const Node& block);

  struct Setting {
    Value value;
    bool used = false;
  };

  Interpreter& in_;
  std::weak_ptr<Scope> scope_;
  std::unordered_map<NameId, Setting> settings_;
  std::vector<std::string_view> offered_;
  std::unordered_map<const syntax::Tree*, std::shared_ptr<Scope>> modules_;
  /// The files whose classes are not yet in `classes_`.
  std::vector<const File*> unindexed_;
  std::unordered_map<std::string_view, std::vector<ClassStatement>> classes_;
};

/// What one `kAlias` of an `import` or `from` statement binds.
Value EvalImport(Interpreter& in, const Node& statement, const Node& alias);
/// The same if it is built in, and otherwise unbound. It reads no other file.
Value ImportBuiltIn(Interpreter& in, const Node& statement, const Node& alias);
/// What `from module import *` gives `name`: unbound if nothing, and unknown if it cannot be told.
Value EvalStarImport(Interpreter& in, const Node& statement, std::string_view name);
/// Whether this is an `import` or `from` statement that names TVM.
bool IsTvmImport(const syntax::Tree& tree, const Node& statement);

}  // namespace tvmscript::eval
