#pragma once

#include <optional>

#include "interpreter.h"
#include "tvmscript/ir/module.h"

/// The three decorators, and modules.
namespace tvmscript::eval {

class KernelPool;

/// `@T.prim_func(private=True)` and its relatives, with their keywords.
class Decorator final : public Cell {
 public:
  enum class Kind : uint8_t { kModule, kPrimFunc, kFunction, kPyFunc };

  explicit Decorator(Kind kind) : kind(kind) {}
  [[nodiscard]] std::string Describe() const override { return "a decorator"; }

  Kind kind;
  bool is_private = false;
  bool is_pure = true;
  bool s_tir = false;
  bool persistent = false;
  bool check_well_formed = true;
  bool is_jit = false;
  /// For `T.jit`: the keywords of a `specialize`, or unbound.
  Value settings;
};

/// The decorator among those of a `def` or `class` that makes it a definition, or unbound. It
/// reports nothing about the others.
Value FindDecorator(Interpreter& in, const Node& statement);

/// Builds the definition in the current scope. The result is its IR, or an unknown value.
Value BuildDefinition(Interpreter& in, const Node& statement, const Decorator& decorator);

/// The module being built, which is also the value of its own name and of `cls`.
class ModuleMembers final : public Cell {
 public:
  struct Member {
    ir::Ref<ir::GlobalVar> global;
    /// Null until it is built.
    ir::Ref<ir::BaseFunc> function;
    /// What a TIR call of it gives.
    ir::Ref<ir::Type> tir_result;
    Span name_span;
    /// For a function that counts as built, but has yet to be taken from `pool`: its index there.
    std::optional<size_t> pooled;
  };

  explicit ModuleMembers(std::string_view name) : name(name) {}
  /// A thread of the pool has such a module, which has no name and no members.
  [[nodiscard]] bool is_stand_in() const { return name.empty(); }
  [[nodiscard]] std::string Describe() const override {
    return "module `" + std::string(name) + "`";
  }
  Value Attribute(Interpreter& in, std::string_view member) override;

  /// Null if there is no such function.
  [[nodiscard]] Member* Find(std::string_view member);
  /// Takes its function from the pool, if that is due.
  Member& Complete(Member& member) const;

  std::string_view name;
  std::unordered_map<std::string_view, Member> members;
  /// Whether a statement did not parse, which may have defined any function.
  bool is_open = false;
  KernelPool* pool = nullptr;
  ir::Map attrs;
  ir::Map global_infos;
};

Value BuildModule(Interpreter& in, const Node& statement, const Decorator& decorator);

}  // namespace tvmscript::eval
