// The dataflow of a Relax function: a vertex for each parameter and binding.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "kinds.h"
#include "tvmscript/base/error.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/print/excerpt.h"

namespace tvmscript::graph {
namespace {

/// A longer tuple is told by its length.
constexpr size_t kMostFields = 3;
constexpr uint32_t kUnreached = UINT32_MAX;

struct Step {
  Vertex vertex;
  /// The variable that it defines, if any.
  std::string_view name;
  /// Null for the result.
  const ir::Type* type = nullptr;
  /// Earlier steps, in the order of their first use.
  std::vector<size_t> inputs;
  /// It takes one item of a tuple, and only that flows along its edge.
  bool is_item = false;
  /// The order of its inputs matters.
  bool is_ordered = false;
  uint32_t depth = kUnreached;
};

bool HasOrderedOperands(const ir::Expr& value) {
  constexpr auto kCommutative =
      std::to_array<std::string_view>({"add", "multiply", "maximum", "minimum"});
  const auto* call = value.As<ir::Call>();
  const auto* op = call != nullptr ? call->op.As<ir::Op>() : nullptr;
  return call != nullptr && (op == nullptr || std::ranges::count(kCommutative, op->name) == 0);
}

class Dataflow {
 public:
  Dataflow(const ir::Function& function, dialect::Version version)
      : setting_{version, nullptr, &function} {
    for (const ir::Ref<ir::Var>& param : function.params)
      Define(*param, {{param->name}, Look::kTerminal}, {});
    for (const auto& block : function.body->blocks) {
      for (const auto& binding : block->bindings) {
        Vertex vertex =
            binding->Is<ir::MatchCast>() ? Vertex{{"match_cast"}} : VertexOf(*binding->value);
        const ir::Var& var = *binding->var;
        if (!ir::IsVoid(*var.ty) && var.name != vertex.lines[0]) vertex.lines.push_back(var.name);
        Define(var, std::move(vertex), InputsOf(*binding->value));
        steps_.back().is_item = binding->value->Is<ir::TupleGetItem>();
        steps_.back().is_ordered = HasOrderedOperands(*binding->value);
      }
    }
    std::vector<size_t> results = InputsOf(*function.body->body);
    steps_.push_back({{{"return"}, Look::kTerminal}, {}, nullptr, std::move(results)});
  }

  /// A step's depth is its longest path from the start, so a shortcut does not pull it in early.
  void Reach(const Options& options) {
    if (options.from.empty() && !options.depth) {
      for (Step& step : steps_) step.depth = 0;
      return;
    }
    steps_[options.from.empty() ? 0 : Named(options.from)].depth = 0;
    for (Step& step : steps_) {
      for (const size_t input : step.inputs) {
        if (!IsShown(input)) continue;
        const uint32_t depth = steps_[input].depth + 1;
        step.depth = step.depth == kUnreached ? depth : std::max(step.depth, depth);
      }
    }
    for (Step& step : steps_) {
      if (options.depth && step.depth > *options.depth) step.depth = kUnreached;
    }
  }

  [[nodiscard]] Graph Draw() const {
    Graph graph{.flows_down = true};
    std::unordered_map<size_t, size_t> vertices;
    const auto vertex_of = [&](size_t index) {
      const auto [entry, is_new] = vertices.try_emplace(index, graph.vertices.size());
      if (is_new) graph.vertices.push_back(steps_[index].vertex);
      if (is_new && !IsShown(index) && !steps_[index].inputs.empty())
        graph.vertices.back().look = Look::kOmitted;
      return entry->second;
    };
    std::vector<size_t> hidden_uses(steps_.size());
    for (size_t i = 0; i < steps_.size(); ++i) {
      if (!IsShown(i)) {
        for (const size_t input : steps_[i].inputs) ++hidden_uses[input];
        continue;
      }
      const size_t to = vertex_of(i);
      std::vector<std::string> labels = InputLabels(steps_[i]);
      for (size_t k = 0; k < labels.size(); ++k)
        graph.edges.push_back({vertex_of(steps_[i].inputs[k]), to, std::move(labels[k])});
    }
    for (size_t i = 0; i < steps_.size(); ++i) {
      if (!IsShown(i) || hidden_uses[i] == 0) continue;
      graph.edges.push_back({vertex_of(i), graph.vertices.size(), Label(*steps_[i].type)});
      graph.vertices.push_back(
          {{fmt::format("{} more use{}", hidden_uses[i], hidden_uses[i] == 1 ? "" : "s")},
           Look::kOmitted});
    }
    return graph;
  }

 private:
  [[nodiscard]] bool IsShown(size_t index) const { return steps_[index].depth != kUnreached; }

  /// They are numbered where the types do not tell the operands apart.
  [[nodiscard]] std::vector<std::string> InputLabels(const Step& step) const {
    std::vector<std::string> labels;
    labels.reserve(step.inputs.size());
    for (const size_t input : step.inputs)
      labels.push_back(Label(*(step.is_item ? step : steps_[input]).type));
    if (!step.is_ordered ||
        std::unordered_set<std::string_view>(labels.begin(), labels.end()).size() == labels.size())
      return labels;
    for (size_t i = 0; i < labels.size(); ++i) labels[i] = fmt::format("{}: {}", i + 1, labels[i]);
    return labels;
  }

  /// Of several variables with one name, the first.
  [[nodiscard]] size_t Named(std::string_view name) const {
    const auto name_at = [&](size_t i) { return std::string_view(steps_[i].name); };
    return IndexOfName(name, steps_.size(), name_at, "the function has no variable");
  }

  void Define(const ir::Var& var, Vertex vertex, std::vector<size_t> inputs) {
    definitions_[&var] = steps_.size();
    steps_.push_back({std::move(vertex), var.name, var.ty.get(), std::move(inputs)});
  }

  /// The values that `value` uses from outside itself, each once. A tensor constant becomes a step.
  std::vector<size_t> InputsOf(const ir::Expr& value) {
    std::vector<size_t> inputs;
    VisitOnce(value, [&](const ir::Object& node) {
      if (const auto found = definitions_.find(&node); found != definitions_.end()) {
        inputs.push_back(found->second);
      } else if (&node != &value && IsTensorConstant(node)) {
        inputs.push_back(steps_.size());
        steps_.push_back({ConstantVertex(node.To<ir::Expr>()), {}, node.To<ir::Expr>().ty.get()});
      }
    });
    std::unordered_set<size_t> seen;
    std::erase_if(inputs, [&](size_t input) { return !seen.insert(input).second; });
    return inputs;
  }

  static bool IsTensorConstant(const ir::Object& node) {
    const auto* constant = node.As<ir::GenericConst>();
    return constant != nullptr ? constant->value->Is<ir::Tensor>()
                               : node.Is<ir::OmittedMetadata>() && node.To<ir::Expr>().ty;
  }

  /// A scalar shows its value.
  [[nodiscard]] Vertex ConstantVertex(const ir::Expr& constant) const {
    const auto* type = constant.ty.As<ir::TensorType>();
    const std::string text = type != nullptr && type->ndim == 0 ? Text(constant) : "";
    constexpr std::string_view kOpening = "R.const(";
    if (!text.starts_with(kOpening)) return {{"const"}, Look::kTerminal};
    return {{"const " + text.substr(kOpening.size(), text.find(',') - kOpening.size())},
            Look::kTerminal};
  }

  static Vertex VertexOf(const ir::Call& call) {
    if (const std::string* symbol = ExternalCallee(call)) return {{*symbol}, Look::kExternal};
    const auto* op = call.op.As<ir::Op>();
    // `R.call_tir` and its relatives take the callee first.
    const ir::Expr& callee = op != nullptr && !call.args.empty() ? *call.args[0] : *call.op;
    if (const auto* global = callee.As<ir::GlobalVar>())
      return {{global->name_hint}, Look::kKernel};
    return {{op != nullptr ? std::string(op->name) : "call"}};
  }

  [[nodiscard]] Vertex VertexOf(const ir::Expr& value) const {
    if (const auto* call = value.As<ir::Call>()) return VertexOf(*call);
    if (const auto* item = value.As<ir::TupleGetItem>())
      return {{fmt::format("[{}]", item->index)}};
    if (const auto* global = value.As<ir::GlobalVar>()) return {{global->name_hint}, Look::kKernel};
    if (IsTensorConstant(value)) return ConstantVertex(value);
    if (value.Is<ir::Var>()) return {{"alias"}};
    if (value.Is<ir::Tuple>()) return {{"tuple"}};
    if (value.Is<ir::ShapeExpr>()) return {{"shape"}};
    if (value.Is<ir::If>()) return {{"if"}};
    return {{value.Is<ir::BaseFunc>() ? "function" : "value"}};
  }

  [[nodiscard]] std::string Text(const ir::Object& node) const {
    try {
      return print::Excerpt(node, setting_);
    } catch (const Error&) {
      return "?";
    }
  }

  /// `(n, 16) float32`
  [[nodiscard]] std::string Label(const ir::TensorType& tensor) const {
    std::string label = "tensor";
    if (const auto* shape = tensor.shape.As<ir::ShapeExpr>()) {
      label = "(";
      for (const auto& size : shape->values())
        label += (label.size() > 1 ? ", " : "") + Text(*size);
      label += shape->values().size() == 1 ? ",)" : ")";
    } else if (tensor.shape) {
      label = Text(*tensor.shape);
    } else if (tensor.ndim != ir::kAnyRank) {
      label = fmt::format("{}-D", tensor.ndim);
    }
    return tensor.dtype ? label + ' ' + tensor.dtype->dtype.Name() : label;
  }

  [[nodiscard]] std::string Label(const ir::Type& type, bool is_field = false) const {
    if (const auto* tensor = type.As<ir::TensorType>()) return Label(*tensor);
    if (const auto* sharded = type.As<ir::DTensorType>()) return Label(*sharded->tensor_ty);
    if (type.Is<ir::FuncType>()) return "function";
    const auto* tuple = type.As<ir::TupleType>();
    if (tuple == nullptr) return type.Is<ir::AnyType>() && !is_field ? "" : Text(type);
    if (is_field || tuple->fields.size() > kMostFields)
      return fmt::format("tuple of {}", tuple->fields.size());
    std::string label;
    for (const auto& field : tuple->fields)
      label += (label.empty() ? "" : ", ") + Label(*field, true);
    return '[' + label + ']';
  }

  print::Setting setting_;
  std::vector<Step> steps_;
  std::unordered_map<const ir::Object*, size_t> definitions_;
};

}  // namespace

Graph DrawDataflow(const ir::Function& function, const Options& options) {
  Dataflow dataflow(function, options.version);
  dataflow.Reach(options);
  return dataflow.Draw();
}

}  // namespace tvmscript::graph
