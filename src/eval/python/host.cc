#include "../definition.h"
#include "../tirx/tirx.h"
#include "host_scope.h"
#include "objects.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/syntax/search.h"
#include "world.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;
using Visitor = FunctionRef<bool(const Node&, std::string_view)>;

HostScope& HostOf(const Scope& scope) { return dynamic_cast<HostScope&>(*scope.lazy); }

class Walker {
 public:
  Walker(Interpreter& in, Visitor visit) : in_(in), visit_(visit) {}

  /// A place in the file. `outer` is the innermost scope that is no class, which functions see.
  struct Place {
    std::shared_ptr<Scope> scope;
    std::shared_ptr<Scope> outer;
    std::string prefix;
  };

  void Walk(const Node& block, const Place& place) {
    for (const Node& statement : block.children()) {
      if (IsDefinition(statement)) {
        WalkDefinition(statement, place);
      } else {
        ForEachBlock(statement, [&](const Node& inner) { Walk(inner, place); });
      }
    }
  }

 private:
  void WalkDefinition(const Node& statement, const Place& place) {
    const std::string name = place.prefix + std::string(in_.Spelling(statement[syntax::kNamePart]));
    const uint32_t start = statement.span.begin;
    if (statement[syntax::kDecoratorsPart].count > 0) {
      const HostScope::Visit here(HostOf(*place.scope), {start, start});
      if (visit_(statement, name)) return;
    }
    const bool is_class = statement.kind == Kind::kClass;
    const auto scope = HostScope::New(in_, in_.main_file(), statement, place.outer);
    if (is_class) return Walk(statement.back(), {scope, place.outer, name + "."});
    // A module's function is called after the import; an inner one at any time once it is defined.
    const bool is_inner = place.outer->parent->parent != nullptr;
    const HostScope::Visit later(HostOf(*place.outer),
                                 is_inner ? HostScope::Moment{start, UINT32_MAX} : HostScope::kEnd);
    Walk(statement.back(), {scope, scope, name + "."});
  }

  Interpreter& in_;
  Visitor visit_;
};

}  // namespace

void InModule(Interpreter& in, FunctionRef<void()> work) {
  const File& file = in.main_file();
  const Interpreter::Enter enter(
      in,
      {.file = &file, .scope = HostScope::New(in, file, file.tree->root(), World::NewScope(in))});
  work();
  World::Of(in).ReportUnusedDefines();
}

void ForEachDecorated(Interpreter& in, Visitor visit) {
  const std::shared_ptr<Scope> module = in.context.scope;
  Walker(in, visit).Walk(in.main_file().tree->root(), {module, module, ""});
}

Value EvalDefinitionStatement(Interpreter& in, const Node& statement) {
  const std::span<const Node> decorators = statement[syntax::kDecoratorsPart].children();
  const Value decorator = FindDecorator(in, statement);
  if (const auto* kind = decorator.As<Decorator>()) {
    if (decorators.size() > 1)
      Fail(codes::kUnsupported, "a definition's other decorators are not run");
    if (kind->is_jit && statement.kind == Kind::kFunction)
      return MakeJitFunction(Value::New<Closure>(in, statement), decorator);
    return BuildDefinition(in, statement, *kind);
  }
  Value value = statement.kind == Kind::kClass ? MakeClass(in, statement)
                                               : Value::New<Closure>(in, statement);
  for (size_t i = decorators.size(); i-- > 0;)
    value = Invoke(in, Eval(in, decorators[i]), {value}, decorators[i].span);
  return value;
}

}  // namespace tvmscript::eval
