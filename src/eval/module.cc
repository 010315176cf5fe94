// `@I.ir_module`: every function is declared first, so that all references to it are one GlobalVar.

#include <fmt/core.h>

#include <algorithm>

#include "definition.h"
#include "kernel_pool.h"
#include "names.h"
#include "recording.h"
#include "relax/relax.h"
#include "relax/unknown_infos.h"
#include "tir/tir.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/words.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;
using Member = ModuleMembers::Member;

void SetFunction(Member& member, const ir::BaseFunc& function) {
  member.function = &function;
  ir::Unfinished(*member.global).ty = function.ty;
  if (const auto* prim_func = function.As<ir::PrimFunc>()) member.tir_result = prim_func->ret_type;
}

class ModuleReader {
 public:
  ModuleReader(Interpreter& in, ModuleMembers& module, bool check_well_formed)
      : in_(in), module_(module), check_well_formed_(check_well_formed) {}

  void Read(const Node& body, size_t threads) {
    // TVM runs the other statements first, wherever they stand.
    for (const Node& statement : body.children()) {
      RecordStatement(in_, statement);
      if (statement.kind != Kind::kFunction) Guarded(statement, [&] { RunStatement(statement); });
    }
    for (const Node& statement : body.children()) {
      if (statement.kind == Kind::kFunction) Declare(statement);
    }
    threads > 1 ? BuildShared(threads) : BuildAll();
  }

 private:
  struct Pending {
    const Node* statement;
    Value decorator;
    /// Null for a second definition of a name, which is only checked.
    Member* member;
    /// Its index in the pool, if it is in one.
    std::optional<size_t> pooled;

    [[nodiscard]] Decorator::Kind kind() const { return decorator.As<Decorator>()->kind; }
  };

  void BuildAll() {
    for (const Pending& function : pending_) DeclareType(function);
    for (const Decorator::Kind kind : {Decorator::Kind::kPrimFunc, Decorator::Kind::kFunction}) {
      for (const Pending& function : pending_) {
        if (function.kind() == kind) Build(function);
      }
    }
  }

  /// Prim_funcs go to a pool and come back when they are needed, but for those that name the
  /// module, or the `metadata` table, whose lack is noted once.
  void BuildShared(size_t threads) {
    const Source& source = in_.context.file->tree->source();
    std::vector<const Node*> kernels;
    for (Pending& function : pending_) {
      const std::string_view text = source.Text(function.statement->span);
      if (function.kind() != Decorator::Kind::kPrimFunc || function.member == nullptr ||
          HasWord(text, module_.name) || HasWord(text, "metadata"))
        continue;
      function.pooled = kernels.size();
      kernels.push_back(function.statement);
    }
    if (kernels.empty()) return BuildAll();
    KernelPool pool(in_, kernels);
    module_.pool = &pool;
    pool.Run(threads, [&] {
      BuildAll();
      for (const Pending& function : pending_) {
        if (function.pooled) module_.Complete(*function.member);
      }
      // The pool does not see a name that the class binds beside its own, as `(n := 4)` does.
      std::vector<NameId> names;
      in_.context.scope->List(names);
      if (names.size() > 1) throw KernelPool::Unfit();
    });
    module_.pool = nullptr;
  }

  void Guarded(const Node& statement, FunctionRef<void()> work) {
    try {
      work();
    } catch (const Error& error) {
      in_.Report(error, statement.span);
    }
  }

  Member* Add(const Node& name) {
    const std::string_view spelling = in_.Spelling(name);
    const auto [entry, is_new] = module_.members.try_emplace(spelling);
    Member& member = entry->second;
    if (!is_new) {
      const auto [first, second] =
          std::minmax(member.name_span, name.span,
                      [](Span one, Span other) { return one.begin < other.begin; });
      in_.Report(codes::kDuplicateFunction, second,
                 fmt::format("module `{}` defines `{}` twice", module_.name, spelling),
                 {in_.At(first, "first defined here")});
      return nullptr;
    }
    member.global = ir::Make<ir::GlobalVar>(ir::UnknownType::Get(), std::string(spelling));
    member.tir_result = ir::UnknownType::Get();
    member.name_span = name.span;
    in_.Place(*member.global, name.span);
    if (in_.names != nullptr) RecordMember(in_, name, member.global);
    return &member;
  }

  /// `name = R.ExternFunc(...)`, or a function that was built elsewhere.
  void RunAssignment(const Node& statement) {
    if (statement.count != 2 || statement[0].kind != Kind::kName)
      Fail(codes::kInvalidStatement, "a module assigns to one name at a time");
    const Value value = Eval(in_, statement[1]);
    const auto* function = value.As<ir::BaseFunc>();
    if (function == nullptr && !value.is_unknown()) {
      return in_.Bind(statement[0], in_.Report(codes::kTypeMismatch, statement.span,
                                               "a module holds functions, not " + value.Describe() +
                                                   "; define it above the class"));
    }
    Member* member = Add(statement[0]);
    if (member != nullptr && function != nullptr) SetFunction(*member, *function);
  }

  void RunStatement(const Node& statement) {
    if (statement.kind == Kind::kExpression) {
      if (statement[0].kind == Kind::kEllipsis || statement[0].kind == Kind::kString) return;
      const bool is_unknown = Eval(in_, statement[0]).is_unknown();
      if (is_unknown && module_.global_infos.size() == 0) module_.global_infos = UnknownInfos();
    } else if (statement.kind == Kind::kAssign) {
      RunAssignment(statement);
    } else if (statement.kind == Kind::kError) {
      module_.is_open = true;
    } else if (statement.kind != Kind::kPass) {
      Fail(codes::kInvalidStatement, "this statement cannot stand in a module");
    }
  }

  void Declare(const Node& statement) {
    const Node& name = statement[syntax::kNamePart];
    Member* member = Add(name);
    Value decorator = FindDecorator(in_, statement);
    const auto* known = decorator.As<Decorator>();
    if (known != nullptr &&
        (known->kind == Decorator::Kind::kPrimFunc || known->kind == Decorator::Kind::kFunction)) {
      pending_.push_back({&statement, std::move(decorator), member});
    } else if (known != nullptr) {
      BuildDefinition(in_, statement, *known);
    } else if (!decorator.is_bound()) {
      const std::span<const Node> others = statement[syntax::kDecoratorsPart].children();
      // Its decorator may be the line that did not parse.
      const bool parsed = in_.context.file->tree->diagnostics().empty();
      if (others.empty() ? parsed : !Eval(in_, others.back()).is_unknown()) {
        in_.Report(codes::kInvalidStatement, name.span,
                   "a module's function needs `@T.prim_func` or `@R.function`");
      }
    }
  }

  void DeclareType(const Pending& function) {
    if (function.member == nullptr) return;
    const Decorator& decorator = *function.decorator.As<Decorator>();
    Guarded(*function.statement, [&] {
      if (decorator.kind == Decorator::Kind::kPrimFunc) {
        function.member->tir_result = DeclarePrimFuncResult(in_, *function.statement);
      } else {
        ir::Unfinished(*function.member->global).ty =
            DeclareRelaxFunction(in_, *function.statement, decorator);
      }
    });
  }

  void Build(const Pending& function) {
    if (function.pooled) {
      function.member->pooled = function.pooled;
      return;
    }
    // TVM checks a module as a whole, whatever its functions' decorators say.
    Decorator& decorator = *function.decorator.As<Decorator>();
    const bool own = std::exchange(decorator.check_well_formed, check_well_formed_);
    const Value built = BuildDefinition(in_, *function.statement, decorator);
    decorator.check_well_formed = own;
    if (function.member != nullptr && built.As<ir::BaseFunc>() != nullptr)
      SetFunction(*function.member, *built.As<ir::BaseFunc>());
  }

  Interpreter& in_;
  ModuleMembers& module_;
  bool check_well_formed_;
  std::vector<Pending> pending_;
};

ir::Ref<ir::IRModule> Assemble(const ModuleMembers& members) {
  std::vector<const Member*> built;
  for (const auto& [name, member] : members.members) {
    if (member.function) built.push_back(&member);
  }
  std::ranges::sort(built, {}, [](const Member* member) -> std::string_view {
    return member->global->name_hint;
  });
  ir::IRModule module;
  for (const Member* member : built) {
    module.globals.push_back(member->global);
    module.functions.push_back(member->function);
  }
  if (members.attrs.size() != 0) module.attrs = ir::Finish(members.attrs);
  if (members.global_infos.size() != 0 && !AreUnknown(&members.global_infos))
    module.global_infos = ir::Finish(members.global_infos);
  return ir::Finish(std::move(module));
}

}  // namespace

Member* ModuleMembers::Find(std::string_view member) {
  const auto found = members.find(member);
  return found != members.end() ? &Complete(found->second) : nullptr;
}

Member& ModuleMembers::Complete(Member& member) const {
  if (member.pooled) SetFunction(member, *pool->Take(*std::exchange(member.pooled, std::nullopt)));
  return member;
}

Value ModuleMembers::Attribute(Interpreter& in, std::string_view member) {
  if (const Member* found = Find(member)) return found->global;
  if (is_open) return Interpreter::StillUnknown();
  const std::string suggestion = SuggestAmong(in, member, [&] {
    std::vector<std::string_view> names;
    names.reserve(members.size());
    for (const auto& entry : members) names.push_back(entry.first);
    std::ranges::sort(names);
    return names;
  });
  Fail(codes::kUndefinedMember, "module `{}` has no function `{}`{}", name, member, suggestion);
}

Value BuildModule(Interpreter& in, const Node& statement, const Decorator& decorator) {
  const Node& name = statement[syntax::kNamePart];
  const Value self = Value::New<ModuleMembers>(in.Spelling(name));
  ModuleMembers& module = *self.As<ModuleMembers>();
  const Interpreter::Enter enter(in, {.file = in.context.file,
                                      .scope = std::make_shared<Scope>(in.context.scope),
                                      .is_script = true,
                                      .is_host = in.context.is_host,
                                      .module = &module});
  in.Bind(name, self);
  ModuleReader(in, module, decorator.check_well_formed)
      .Read(statement.back(), KernelPool::ThreadsFor(in, statement));
  return Assemble(module);
}

}  // namespace tvmscript::eval
