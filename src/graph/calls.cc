// The call graph of a module.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "kinds.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::graph {
namespace {

/// In a larger picture, functions share a box if their names and their callers' differ only in
/// numbers.
constexpr size_t kMostSeparate = 40;
constexpr uint32_t kUnreached = UINT32_MAX;

struct Function {
  std::string_view name;
  Look look = Look::kExternal;
  /// How often it mentions each.
  std::map<size_t, size_t> callees;
  std::vector<size_t> callers;
  uint32_t depth = kUnreached;
};

/// TVM numbers the copies of an operator: `fused_matmul3_add1`.
std::string Stem(std::string_view name) {
  std::string stem(name);
  std::erase_if(stem, [](char c) { return '0' <= c && c <= '9'; });
  return stem.erase(stem.find_last_not_of('_') + 1);
}

class CallGraph {
 public:
  explicit CallGraph(const ir::IRModule& module) {
    for (size_t i = 0; i < module.functions.size(); ++i) {
      const ir::BaseFunc& function = *module.functions[i];
      Function& entry = functions_[Find(by_name_, module.globals[i]->name_hint)];
      if (!function.Is<ir::ExternFunc>())
        entry.look = function.Is<ir::PrimFunc>() ? Look::kKernel : Look::kRelax;
      if (const auto* symbol =
              function.attrs ? function.attrs->Get<ir::String>("global_symbol") : nullptr)
        by_symbol_.try_emplace(symbol->value, i);
    }
    for (size_t i = 0; i < module.functions.size(); ++i) AddCalls(i, *module.functions[i]);
  }

  void Reach(const Options& options) {
    if (!options.from.empty()) return Spread({Named(options.from)}, options.depth);
    std::vector<size_t> roots;
    for (size_t i = 0; i < functions_.size(); ++i) {
      if (functions_[i].callers.empty()) roots.push_back(i);
    }
    Spread(roots, {});
    // Functions that only call one another have no root.
    for (size_t i = 0; i < functions_.size(); ++i) {
      if (functions_[i].depth == kUnreached && !functions_[i].callees.empty()) Spread({i}, {});
    }
    for (Function& function : functions_) {
      if (options.depth && function.depth > *options.depth) function.depth = kUnreached;
    }
  }

  [[nodiscard]] Graph Draw() const {
    Graph graph;
    std::vector<size_t> vertices(functions_.size());
    for (const std::vector<size_t>& group : Groups()) {
      for (const size_t member : group) vertices[member] = graph.vertices.size();
      graph.vertices.push_back(VertexOf(group));
    }
    std::map<std::pair<size_t, size_t>, size_t> counts;
    for (size_t i = 0; i < functions_.size(); ++i) {
      for (const auto& [callee, count] : functions_[i].callees) {
        if (IsShown(i) && IsShown(callee)) counts[{vertices[i], vertices[callee]}] += count;
      }
    }
    for (const auto& [ends, count] : counts)
      graph.edges.push_back({ends.first, ends.second, count > 1 ? fmt::format("{}×", count) : ""});
    return graph;
  }

 private:
  using Index = std::unordered_map<std::string_view, size_t>;

  size_t Find(Index& index, std::string_view name) {
    const auto [entry, is_new] = index.try_emplace(name, functions_.size());
    if (is_new) functions_.push_back({name});
    return entry->second;
  }

  void AddCalls(size_t caller, const ir::BaseFunc& function) {
    const auto add = [&](size_t callee) {
      if (functions_[caller].callees[callee]++ == 0 && callee != caller)
        functions_[callee].callers.push_back(caller);
    };
    VisitOnce(function, [&](const ir::Object& node) {
      if (const auto* global = node.As<ir::GlobalVar>()) add(Find(by_name_, global->name_hint));
      const std::string* symbol =
          node.Is<ir::Call>() ? ExternalCallee(node.To<ir::Call>()) : nullptr;
      if (symbol != nullptr) add(Find(by_symbol_, *symbol));
    });
  }

  [[nodiscard]] size_t Named(std::string_view name) const {
    const auto name_at = [&](size_t i) { return std::string_view(functions_[i].name); };
    return IndexOfName(name, functions_.size(), name_at, "the module has no function");
  }

  void Spread(std::vector<size_t> queue, std::optional<uint32_t> most) {
    for (const size_t root : queue) functions_[root].depth = 0;
    for (size_t next = 0; next < queue.size(); ++next) {
      const Function& caller = functions_[queue[next]];
      if (caller.depth == most) continue;
      for (const auto& [callee, count] : caller.callees) {
        if (IsShown(callee)) continue;
        functions_[callee].depth = caller.depth + 1;
        queue.push_back(callee);
      }
    }
  }

  [[nodiscard]] bool IsShown(size_t index) const { return functions_[index].depth != kUnreached; }

  /// The functions of each box.
  [[nodiscard]] std::vector<std::vector<size_t>> Groups() const {
    const auto is_shown = [](const Function& function) { return function.depth != kUnreached; };
    const bool folds =
        static_cast<size_t>(std::ranges::count_if(functions_, is_shown)) > kMostSeparate;
    std::vector<std::vector<size_t>> groups;
    std::map<std::tuple<std::string, Look, std::set<std::string>>, size_t> families;
    for (size_t i = 0; i < functions_.size(); ++i) {
      const Function& function = functions_[i];
      if (!IsShown(i)) continue;
      size_t group = groups.size();
      if (folds) {
        std::set<std::string> callers;
        for (const size_t caller : function.callers) callers.insert(Stem(functions_[caller].name));
        group =
            families.try_emplace({Stem(function.name), function.look, std::move(callers)}, group)
                .first->second;
      }
      (group == groups.size() ? groups.emplace_back() : groups[group]).push_back(i);
    }
    return groups;
  }

  [[nodiscard]] Vertex VertexOf(const std::vector<size_t>& group) const {
    const Function& first = functions_[group.front()];
    Vertex vertex{{std::string(first.name)}, first.look};
    if (group.size() > 1) vertex.lines.push_back(fmt::format("and {} like it", group.size() - 1));
    std::set<size_t> hidden;
    for (const size_t member : group) {
      for (const auto& [callee, count] : functions_[member].callees) {
        if (!IsShown(callee)) hidden.insert(callee);
      }
    }
    if (!hidden.empty()) vertex.lines.push_back(fmt::format("calls {} more", hidden.size()));
    return vertex;
  }

  std::vector<Function> functions_;
  Index by_name_;
  Index by_symbol_;
};

}  // namespace

Graph DrawCalls(const ir::IRModule& module, const Options& options) {
  CallGraph calls(module);
  calls.Reach(options);
  return calls.Draw();
}

}  // namespace tvmscript::graph
