#include "steps.h"

#include <algorithm>
#include <unordered_set>

#include "python/data.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/walk.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

/// The bytes of a string that weigh as much as one item of a container.
constexpr size_t kBytesPerItem = 16;
constexpr uint64_t kScannedItemsPerStep = 4;
constexpr uint64_t kWalkedNodesPerStep = 8;

void Charge(Interpreter& in, uint64_t steps) {
  // What is free must stay so after another definition has met the limit.
  if (steps != 0) in.Step(steps);
}

uint64_t NodesIn(const Node& code) {
  uint64_t count = 1;
  for (const Node& child : code.children()) count += child.count != 0 ? NodesIn(child) : 1;
  return count;
}

/// The nodes of `root` as a tree, in which a shared part stands once for each use. The count stops
/// once no file could afford it.
uint64_t TreeSize(const ir::Object& root) {
  uint64_t count = 0;
  ir::Walk(root, [&](const ir::Object& node) {
    if (const auto* text = node.As<ir::StringImm>()) count += text->value.size() / kBytesPerItem;
    return ++count <= limits::kEvaluationSteps * kWalkedNodesPerStep;
  });
  return count;
}

bool IsSharedTree(const ir::Object& node, int low) {
  return node.height() > low && !node.unique() && !node.Is<ir::Var>() && !node.Is<ir::BaseFunc>() &&
         !node.Is<ir::IRModule>();
}

/// Adds up the items below values. It stops past `most`, since a list can hold itself, or one part
/// many times over.
class Scale {
 public:
  Scale(uint64_t most, bool weighs_trees) : most_(most), weighs_trees_(weighs_trees) {}

  void Add(const Value& value, uint32_t depth = 0) {
    if (value.is_text()) weight_ += value.text().size() / kBytesPerItem;
    if (value.tag() < Value::Tag::kNode || weight_ > most_ || depth > limits::kNesting) return;
    if (const auto* node = value.As<ir::Object>()) {
      if (weighs_trees_ && IsSharedTree(*node, 1)) weight_ += TreeSize(*node) / kWalkedNodesPerStep;
    } else if (const auto* sequence = value.As<Sequence>()) {
      AddAll(sequence->items, depth);
    } else if (const auto* set = value.As<Set>()) {
      AddAll(set->items, depth);
    } else if (const auto* dict = value.As<Dict>()) {
      weight_ += 2 * dict->entries.size();
      for (const auto& [key, item] : dict->entries) {
        Add(key, depth + 1);
        Add(item, depth + 1);
      }
    } else if (const auto* slice = value.As<Slice>()) {
      for (const Value* part : {&slice->lower, &slice->upper, &slice->step}) Add(*part, depth + 1);
      ++weight_;
    }
  }

  [[nodiscard]] uint64_t weight() const { return weight_; }

 private:
  void AddAll(std::span<const Value> items, uint32_t depth) {
    weight_ += items.size();
    for (const Value& item : items) Add(item, depth + 1);
  }

  uint64_t most_;
  bool weighs_trees_;
  uint64_t weight_ = 0;
};

/// The axes or fields that an operation on a value of this type goes through.
size_t WidthOf(const ir::Type& type) {
  if (const auto* buffer = type.As<ir::BufferType>()) return buffer->shape.size();
  if (const auto* tuple = type.As<ir::TupleType>()) return tuple->fields.size();
  if (const auto* shape = type.As<ir::ShapeType>()) return shape->values.size();
  const auto* tensor = type.As<ir::TensorType>();
  const auto* shape = tensor != nullptr ? tensor->shape.As<ir::ShapeExpr>() : nullptr;
  return shape != nullptr ? shape->values().size() : 0;
}

/// A variable's type is inferred from, and printed again, for each use.
void CountType(Interpreter& in, const ir::Var& var) {
  // More than any real size has, or any real array has axes.
  constexpr uint64_t kFreeNodes = 512;
  constexpr size_t kFreeWidth = 16;
  const bool repeats = MayRepeat(in);
  if (var.height() > kLowTree && !var.is_buffer()) {
    const uint64_t size = TreeSize(*var.ty);
    // Sizes are also simplified, which takes much longer than a walk.
    const bool is_simplified = !var.ty->Is<ir::TupleType>();
    if (!is_simplified || repeats || size > kFreeNodes)
      Charge(in, is_simplified ? size : size / kWalkedNodesPerStep);
  }
  if (const size_t width = repeats && var.ty ? WidthOf(*var.ty) : 0; width > kFreeWidth)
    in.Step(width);
}

}  // namespace

void CountReading(Interpreter& in, const Node& code) {
  if (IsDefinition(code)) return CountWholeReading(in, code);
  if (code.kind == Kind::kFor || code.kind == Kind::kWhile || code.kind == Kind::kIf ||
      code.kind == Kind::kWith) {
    for (const Node& part : code.children()) {
      if (part.present() && part.kind != Kind::kBlock) CountReading(in, part);
    }
    return;
  }
  in.Step(NodesIn(code));
  // A name or a string may be long.
  in.StepThrough(code);
}

void CountWholeReading(Interpreter& in, const Node& code) {
  if (in.expansions[&code]++ == 0) return;
  in.Step(NodesIn(code));
  in.StepThrough(code);
}

void CountItems(Interpreter& in, uint64_t count) {
  if (count > limits::kComputedSize)
    Fail(codes::kLimitExceeded, "this value has more than {} items", limits::kComputedSize);
  in.Step(count);
}

void CountSearch(Interpreter& in, size_t size) {
  constexpr size_t kKeysPerStep = 16;
  in.Step(1 + size / kKeysPerStep);
}

void CountScan(Interpreter& in, const Value& value, uint64_t times) {
  if (!value.is_text() && value.cell() == nullptr) return;
  Scale scale(limits::kEvaluationSteps * kScannedItemsPerStep, /*weighs_trees=*/false);
  scale.Add(value);
  Charge(in, scale.weight() * times / kScannedItemsPerStep);
}

void CountLookup(Interpreter& in, const Dict& dict, const Value& key) {
  // It is hashed, and compared with each rival.
  const size_t rivals = dict.Rivals(key);
  constexpr size_t kFreeRivals = 16;
  if (rivals > kFreeRivals) CountSearch(in, rivals * kScannedItemsPerStep);
  if (!key.is_text() || key.text().size() > kBytesPerItem * kScannedItemsPerStep)
    CountScan(in, key, 1 + rivals);
}

void CountEntry(Interpreter& in, const Dict& dict, const Value& key) {
  in.Step(2);
  CountLookup(in, dict, key);
}

void CountTextSearch(Interpreter& in, std::string_view text, std::string_view part) {
  constexpr size_t kBytesAtOnce = 64;
  CountSearch(in, text.size() * (1 + part.size() / kBytesAtOnce));
}

void CountFormatting(Interpreter& in, std::string_view pattern, char mark, const Value& values) {
  const auto fields = static_cast<uint64_t>(std::ranges::count(pattern, mark));
  in.Step(fields + pattern.size() / kBytesPerItem);
  CountScan(in, values, 1 + fields);
}

void CountConversion(Interpreter& in, const Arguments& arguments) {
  // An item takes at least a digit and a comma.
  const uint64_t spelt = (arguments.span.end - arguments.span.begin) / 2;
  // A call that the evaluator made up has no text, and its operands were counted as they were read.
  Scale scale(spelt + limits::kEvaluationSteps, /*weighs_trees=*/spelt != 0);
  for (const Arguments::Argument& argument : arguments.items) scale.Add(argument.value);
  const uint64_t items = scale.weight() + (spelt != 0 ? arguments.items.size() : 0);
  if (items > spelt) in.Step(items - spelt);
}

void CountUse(Interpreter& in, const ir::Object& node) {
  if (const auto* var = node.As<ir::Var>()) return CountType(in, *var);
  // A low tree can be wide, which only a loop can make much of.
  const int low = !MayRepeat(in) ? kLowExpression : node.Is<ir::StringImm>() ? 0 : 1;
  if (IsSharedTree(node, low)) Charge(in, TreeSize(node) / kWalkedNodesPerStep);
}

void CountDuplicates(Interpreter& in, const ir::Object& result) {
  if (result.height() <= kLowTree || !result.span().empty()) return;
  std::unordered_set<const ir::Object*> seen;
  uint64_t visits = 0;
  ir::Walk(result, [&](const ir::Object& node) {
    if (node.height() <= kLowExpression) return false;
    if (IsSharedTree(node, kLowExpression) && !seen.insert(&node).second) {
      Charge(in, TreeSize(node) / kWalkedNodesPerStep);
      return false;
    }
    ++visits;
    // What has a place was counted when it got it.
    return node.span().empty();
  });
  if (MayRepeat(in)) Charge(in, visits / kWalkedNodesPerStep);
}

}  // namespace tvmscript::eval
