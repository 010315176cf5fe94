#include "tvmscript/library/function.h"

#include <map>
#include <mutex>

#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/ir/runtime.h"

namespace tvmscript {

struct ir::PackedFunc::Body {
  FunctionBody call;
};

namespace {

using Table = std::map<std::string, Node, std::less<>>;

struct Registry {
  std::mutex mutex;
  Table table;
};

/// It is never destroyed, as a function may belong to an interpreter that has ended.
Registry& TheRegistry() {
  static auto& registry = *new Registry;
  return registry;
}

/// `use` must free no function, since that can run any code.
template <class Use>
auto WithTable(const Use& use) {
  const std::scoped_lock lock(TheRegistry().mutex);
  return use(TheRegistry().table);
}

}  // namespace

Node MakeFunction(FunctionBody body) {
  if (!body) Fail(codes::kInvalidCall, "a function needs a body");
  using Body = ir::PackedFunc::Body;
  return ir::Make<ir::PackedFunc>(std::make_shared<const Body>(Body{std::move(body)}));
}

const FunctionBody& BodyOf(const Node& function) {
  // An operation of `te` is a function node with a null body.
  static const FunctionBody kRefusal = [](std::span<const Node> /*arguments*/) -> Node {
    Fail(codes::kInvalidCall, "an operation of `te` cannot be called");
  };
  const auto& body = function.To<ir::PackedFunc>().body;
  return body ? body->call : kRefusal;
}

Node Invoke(const Node& function, const std::vector<Node>& arguments) {
  // The call may drop every other reference.
  const Node held = function.Part(&function.To());
  return BodyOf(held)(arguments);
}

void RegisterFunction(std::string name, Node function, bool override) {
  static_cast<void>(function.To<ir::PackedFunc>());
  WithTable([&](Table& table) {
    if (!override && table.contains(name))
      Fail(codes::kDuplicateFunction, "a function is already registered as `{}`", name);
    std::swap(table[std::move(name)], function);
  });
}

Node FindGlobalFunction(std::string_view name) {
  return WithTable([&](const Table& table) {
    const auto found = table.find(name);
    return found != table.end() ? found->second : Node();
  });
}

Node GetGlobalFunction(std::string_view name) {
  if (Node function = FindGlobalFunction(name)) return function;
  const std::vector<std::string> names = GlobalFunctionNames();
  const std::vector<std::string_view> candidates(names.begin(), names.end());
  Fail(codes::kUndefinedName, "no function is registered as `{}`{}", name,
       DidYouMean(name, candidates));
}

bool RemoveGlobalFunction(std::string_view name) {
  return !WithTable([&](Table& table) { return table.extract(std::string(name)); }).empty();
}

std::vector<std::string> GlobalFunctionNames() {
  return WithTable([](const Table& table) {
    std::vector<std::string> names;
    for (const auto& entry : table) names.push_back(entry.first);
    return names;
  });
}

}  // namespace tvmscript
