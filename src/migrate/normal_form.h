#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::migrate {

/// One definition, seen without what depends on its release. It learns about variables as the
/// statements and signatures that define them are asked for.
class NormalForm {
 public:
  /// What stands for a node: a scalar for its wrapper, a pointer for its cast.
  [[nodiscard]] const ir::Object* Plain(const ir::Object* node) const;
  /// The variable that identifies the memory of a buffer or a pointer; null for anything else.
  [[nodiscard]] const ir::Var* StorageOf(const ir::Object& node) const;
  [[nodiscard]] bool IsVolatile(const ir::Var& storage) const;

  /// The statements of a body, without scopes, declarations of views and what does nothing.
  std::vector<const ir::Stmt*> Statements(const ir::Object* body);
  /// Without those of `R.null_value()`, which stands for what a call leaves out, as `()` does.
  std::vector<const ir::Object*> Bindings(const ir::BindingBlock& block);
  /// With the scalars of `tir_vars` among the inputs.
  std::vector<const ir::Object*> Arguments(const ir::Call& call,
                                           std::vector<const ir::Object*>& inputs);
  /// In the order that the calls seen so far give them.
  [[nodiscard]] ir::List<ir::Var> Parameters(const ir::PrimFunc& function,
                                             std::string_view name) const;
  /// False if a parameter is held to a value that is more than a new symbol.
  bool NoteParameters(const ir::Function& function);

 private:
  void Flatten(const ir::Stmt& statement, std::vector<const ir::Stmt*>& statements);

  /// By a view, what it views; by a scalar parameter, its symbol.
  std::unordered_map<const ir::Var*, const ir::Var*> stand_ins_;
  std::unordered_set<const ir::Var*> volatile_;
  std::unordered_set<const ir::Var*> nulls_;
  ir::Ref<ir::Tuple> nothing_;
  /// By the callee's name: how many inputs it has, and how many `tir_vars`.
  std::unordered_map<std::string_view, std::pair<size_t, size_t>> late_scalars_;
};

/// The same for an operator in every release.
std::string_view LastingName(const ir::Op& op);
/// An attribute's key as the newest release has it.
std::string LastingKey(std::string_view key);

}  // namespace tvmscript::migrate
