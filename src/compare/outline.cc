#include "outline.h"

#include <algorithm>
#include <unordered_map>

#include "fields.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::compare {
namespace {

using ir::FieldInfo;
using ir::Object;

bool IsClause(const FieldInfo& field) {
  return field.name == "else_case" || field.name == "false_branch" || field.name == "init";
}

/// Fields that another line, or the comparison of modules, stands for.
bool IsCovered(const FieldInfo& field) {
  return field.name == "iter_values" || field.name == "globals" || field.name == "functions";
}

Span SpanOr(const Object* node, Span nearest) {
  return node != nullptr && !node->span().empty() ? node->span() : nearest;
}

class Outliner {
 public:
  explicit Outliner(const Source* source) : source_(source) {}

  Outline Take(const Object& root) && {
    AddStatements(root, Unit::kNone);
    return std::move(units_);
  }

 private:
  [[nodiscard]] Span SpanOf(uint32_t unit) const {
    return unit == Unit::kNone ? Span() : units_[unit].span;
  }

  uint32_t Add(const Line& line, uint32_t parent) {
    // Only statements that are shared many times over can come to this.
    if (units_.size() >= limits::kComparedStatements) {
      Fail(codes::kLimitExceeded, "a function of more than {} statements cannot be compared",
           limits::kComparedStatements);
    }
    const auto index = static_cast<uint32_t>(units_.size());
    units_.push_back(
        {line, parent, parent == Unit::kNone ? 0 : units_[parent].depth + 1, index + 1});
    return index;
  }

  void Close(uint32_t head) {
    units_[head].is_head = true;
    units_[head].end = static_cast<uint32_t>(units_.size());
  }

  void AddStatements(const Object& node, uint32_t parent) {
    const bool is_sequence =
        node.Is<ir::SeqStmt>() || node.Is<ir::SeqExpr>() || node.kind() == ir::Kind::kBindingBlock;
    if (!is_sequence) {
      const uint32_t unit = Add({.node = &node, .span = SpanOr(&node, SpanOf(parent))}, parent);
      return Expand(node, unit);
    }
    for (const FieldInfo& field : ir::FieldsOf(node.kind())) {
      if (IsBody(field)) AddBody(node, field, parent);
    }
    if (const auto* sequence = node.As<ir::SeqExpr>()) AddResult(*sequence, parent);
  }

  void AddBody(const Object& node, const FieldInfo& field, uint32_t parent) {
    for (size_t i = 0, count = field.ChildCount(node); i < count; ++i)
      AddStatements(*field.Child(node, i), parent);
  }

  /// A function ends with its `return`, and a branch with its last binding.
  void AddResult(const ir::SeqExpr& sequence, uint32_t parent) {
    const Object* head = parent != Unit::kNone ? units_[parent].node : nullptr;
    const Object* owner = head != nullptr && InnerOf(*head) != nullptr ? InnerOf(*head) : head;
    const bool returns = owner != nullptr && owner->Is<ir::Function>();
    Span span = units_.empty() ? Span() : units_.back().span;
    if (returns && !owner->span().empty()) span = {owner->span().end - 1, owner->span().end};
    Add({Role::kResult,
         sequence.body.get(),
         returns ? owner : &sequence,
         ir::FindField(ir::Kind::kSeqExpr, "body"),
         {},
         nullptr,
         span},
        parent);
  }

  void Expand(const Object& node, uint32_t unit) {
    const Object* inner = InnerOf(node);
    if (const auto* loop = node.As<ir::For>()) loops_[loop->loop_var.get()] = loop;
    for (const FieldInfo& field : ir::FieldsOf(node.kind())) {
      if (!field.essential() || IsCovered(field)) continue;
      if (!IsBody(field)) {
        if (IsSpread(node)) AddMembers(node, field, unit);
      } else if (inner == nullptr && field.ChildCount(node) != 0 && field.Child(node) != nullptr) {
        const uint32_t parent = IsClause(field) ? Add({Role::kClause,
                                                       nullptr,
                                                       &node,
                                                       &field,
                                                       {},
                                                       nullptr,
                                                       SpanOr(field.Child(node), SpanOf(unit))},
                                                      unit)
                                                : unit;
        AddBody(node, field, parent);
        Close(parent);
        Close(unit);
      }
    }
    if (inner != nullptr) Expand(*inner, unit);
    if (IsSpread(node)) Close(unit);
  }

  void AddMembers(const Object& node, const FieldInfo& field, uint32_t unit) {
    Line line{Role::kField, nullptr, &node, &field, {}, nullptr, SpanOf(unit)};
    if (field.type == ir::FieldType::kNodes) {
      for (size_t i = 0; i < field.ChildCount(node); ++i) AddItem(line, i, unit);
      return;
    }
    if (field.type == ir::FieldType::kNode) line.node = field.Child(node);
    if (field.access != nullptr && field.access->kinds.first == ir::Kind::kMap) {
      if (line.node != nullptr) AddEntries(line, units_[unit].members);
      return;
    }
    const auto* function = node.As<ir::Function>();
    line.is_inferred = function != nullptr && line.node != nullptr && function->body->ty &&
                       ir::StructuralEqual(*line.node, *function->body->ty);
    units_[unit].members.push_back(line);
  }

  /// Plain data has no span, so an attribute stands where its head's text first has the key.
  [[nodiscard]] Span SpanOfKey(std::string_view key, Span head) const {
    if (source_ == nullptr || head.end > source_->text().size()) return head;
    const std::string_view text = source_->Text(head);
    for (size_t at = text.find(key, 1); at != std::string_view::npos; at = text.find(key, at + 1)) {
      const char quote = text[at - 1];
      if ((quote != '"' && quote != '\'') ||
          !text.substr(at + key.size()).starts_with(std::string{quote, ':'}))
        continue;
      const uint32_t begin = head.begin + static_cast<uint32_t>(at);
      return {begin - 1, begin};
    }
    return head;
  }

  void AddEntries(Line line, std::vector<Line>& members) const {
    const auto& map = line.node->To<ir::Map>();
    line.role = Role::kEntry;
    const Span head = line.span;
    for (size_t i = 0; i < map.size(); ++i) {
      line.key = map.keys[i]->value;
      line.node = map.values[i].get();
      line.span = SpanOfKey(line.key, head);
      members.push_back(line);
    }
    std::ranges::sort(std::span(members).last(map.size()), {}, &Line::key);
  }

  void AddItem(Line line, size_t index, uint32_t unit) {
    line.role = Role::kItem;
    line.node = line.field->Child(*line.holder, index);
    const Object* placed = line.node->span().empty() ? DefinedBy(line) : line.node;
    line.is_inferred = line.node->Is<ir::TensorRegion>() && placed == nullptr && !line.span.empty();
    line.span = SpanOr(placed, line.span);
    const auto* realize = units_[unit].node->As<ir::SBlockRealize>();
    if (const auto* axis = line.node->As<ir::IterVar>(); axis != nullptr && realize != nullptr) {
      line.value = realize->iter_values[index].get();
      line.is_inferred = HasDomainOfLoop(*axis, *line.value);
    }
    // A pass moves a block's buffers about as it does statements.
    if (line.field->name == "alloc_buffers") {
      Add(line, unit);
    } else {
      units_[unit].members.push_back(line);
    }
  }

  [[nodiscard]] bool HasDomainOfLoop(const ir::IterVar& axis, const ir::Expr& value) const {
    const auto found = loops_.find(&value);
    return found != loops_.end() && axis.dom &&
           ir::StructuralEqual(*found->second->min, *axis.dom->min) &&
           ir::StructuralEqual(*found->second->extent, *axis.dom->extent);
  }

  const Source* source_;
  Outline units_;
  std::unordered_map<const Object*, const ir::For*> loops_;
};

const ir::Var* FirstBinder(const Object& node) {
  for (const FieldInfo& field : ir::FieldsOf(node.kind())) {
    if (field.role != ir::FieldRole::kBinder || field.type != ir::FieldType::kNode) continue;
    const Object* child = field.Child(node);
    if (child != nullptr && child->Is<ir::Var>()) return &child->To<ir::Var>();
    if (child != nullptr && child->Is<ir::IterVar>()) return FirstBinder(*child);
  }
  return nullptr;
}

}  // namespace

Outline OutlineOf(const Object& root, const Source* source) { return Outliner(source).Take(root); }

const ir::Var* DefinedBy(const Line& line) {
  if (line.node == nullptr || (line.role != Role::kStatement && line.role != Role::kItem))
    return nullptr;
  return line.role == Role::kItem && line.node->Is<ir::Var>() ? &line.node->To<ir::Var>()
                                                              : FirstBinder(*line.node);
}

}  // namespace tvmscript::compare
