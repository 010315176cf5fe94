#include "kernel_pool.h"

#include "definition.h"
#include "python/host_scope.h"
#include "python/world.h"
#include "tvmscript/base/parallel.h"

namespace tvmscript::eval {
namespace {

/// Stands between a function and the names of its file, and lets through only those that mean the
/// same to every interpreter.
class FixedNames final : public LazyNames {
 public:
  /// `own` is the scope that it serves, and `file` the one around that.
  FixedNames(Scope& own, Scope& file) : own_(own), file_(file) {}

  Value Find(NameId name) override {
    Value value = file_.lazy->Find(name);
    const Value* usual = value.is_bound() ? nullptr : file_.parent->Find(name);
    if (usual != nullptr) value = *usual;
    if (!value.is_bound()) return value;
    if (value.tag() != Value::Tag::kNamespace && value.tag() != Value::Tag::kBuiltin &&
        value.As<TypeVar>() == nullptr)
      throw KernelPool::Unfit();
    own_.BindOutermost(name, value);
    return value;
  }

  void List(std::vector<NameId>& /*names*/) const override {}

 private:
  Scope& own_;
  Scope& file_;
};

}  // namespace

/// One thread's interpreter, which stands inside the module.
class KernelPool::Builder {
 public:
  explicit Builder(const KernelPool& pool)
      : in_(*pool.in_.main_file().tree, pool.options_, pool.in_.version) {
    in_.is_between_releases = pool.in_.is_between_releases;
    const File& file = in_.main_file();
    const auto scope =
        std::make_shared<Scope>(HostScope::New(in_, file, file.tree->root(), World::NewScope(in_)));
    scope->lazy = std::make_unique<FixedNames>(*scope, *scope->parent);
    in_.context = {
        .file = &file, .scope = scope, .is_script = true, .module = module_.As<ModuleMembers>()};
  }

  /// Null if the function is unfit.
  ir::Ref<ir::PrimFunc> Build(const Node& statement, std::atomic<uint64_t>& steps) noexcept {
    try {
      const uint64_t before = in_.steps();
      const Value decorator = FindDecorator(in_, statement);
      if (decorator.As<Decorator>() == nullptr) return nullptr;
      const Value built = BuildDefinition(in_, statement, *decorator.As<Decorator>());
      const bool is_flawless = in_.TakeDiagnostics().empty() && in_.TakeGaps().empty() &&
                               (steps += in_.steps() - before) <= limits::kEvaluationSteps;
      return is_flawless ? built.As<ir::PrimFunc>() : nullptr;
    } catch (const std::exception&) {
      // The evaluation on one thread will meet it again.
      return nullptr;
    }
  }

 private:
  /// Empty and nameless: to name a member is a finding, and to ask for its attributes is `Unfit`.
  Value module_ = Value::New<ModuleMembers>("");
  Interpreter in_;
};

size_t KernelPool::ThreadsFor(const Interpreter& in, const Node& module) {
  const Options& options = in.options;
  const syntax::Tree& tree = *in.main_file().tree;
  // The last statement sees the names of the file as they are at its end.
  const bool is_plain = in.is_dump && !in.context.is_host && tree.diagnostics().empty() &&
                        tree.root().count != 0 && &module == &tree.root().back();
  if (!is_plain || in.names != nullptr || options.verify || options.facts != nullptr ||
      !options.defines.empty())
    return 1;
  return tvmscript::ThreadsFor(module.span.end - module.span.begin, options.threads);
}

KernelPool::KernelPool(Interpreter& in, std::span<const Node* const> statements)
    : in_(in), options_{.version = in.options.version} {
  for (const Node* statement : statements) kernels_.emplace_back().statement = statement;
}

void KernelPool::BuildUnlessClaimed(Builder& builder, Kernel& kernel) {
  if (State waiting = State::kWaiting;
      !kernel.state.compare_exchange_strong(waiting, State::kClaimed))
    return;
  kernel.function = builder.Build(*kernel.statement, steps_);
  if (!kernel.function) is_unfit_ = true;
  kernel.state = State::kDone;
  kernel.state.notify_one();
}

bool KernelPool::BuildNext(Builder& builder) {
  const size_t index = next_++;
  if (index >= kernels_.size() || is_unfit_) return false;
  BuildUnlessClaimed(builder, kernels_[index]);
  return true;
}

ir::Ref<ir::PrimFunc> KernelPool::Take(size_t index) {
  Kernel& kernel = kernels_[index];
  BuildUnlessClaimed(*own_builder_, kernel);
  while (kernel.state != State::kDone && BuildNext(*own_builder_)) {
  }
  kernel.state.wait(State::kClaimed);
  if (is_unfit_) throw Unfit();
  return std::move(kernel.function);
}

void KernelPool::Run(size_t threads, FunctionRef<void()> read_module) {
  const auto read = [&] {
    Builder builder(*this);
    own_builder_ = &builder;
    try {
      read_module();
      in_.Step(steps_);
    } catch (const Error&) {
      // Where a limit is met depends on the order of the work.
      is_unfit_ = true;
      throw Unfit();
    }
  };
  RunWithHelpers(threads, read, [&] {
    for (Builder builder(*this); BuildNext(builder);) {
    }
  });
}

}  // namespace tvmscript::eval
