#include "describer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tvmscript/arith/analyzer.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/error.h"
#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/ir/tirx.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::assist {
namespace {

using ir::Expr;
using ir::Ref;

std::string RoleOf(const ir::For& loop) {
  constexpr auto kRoles = std::to_array<std::string_view>(
      {"a loop", "a parallel loop", "a vectorized loop", "an unrolled loop", "a thread's loop"});
  return loop.thread_binding ? loop.thread_binding->thread_tag
                             : std::string(kRoles[static_cast<size_t>(loop.loop_kind)]);
}

std::string RoleOf(const ir::IterVar& axis) {
  if (!axis.thread_tag.empty()) return axis.thread_tag;
  if (axis.iter_type == ir::IterVar::IterType::kDataPar) return "a spatial axis";
  return axis.iter_type == ir::IterVar::IterType::kCommReduce ? "a reduction axis" : "an axis";
}

/// `node` with the factory's names in place of its unknown sizes.
Ref<ir::Object> Named(const ir::Object& node, const eval::Facts& facts) {
  constexpr uint16_t kHighest = 16;
  const auto formula = facts.formulas.find(node.As<Expr>());
  if (formula != facts.formulas.end()) return formula->second.value;
  if (!node.partial() || !node.Is<Expr>() || node.Is<ir::Var>() || node.height() > kHighest)
    return &node;
  return ir::MapChildren(node, [&](const ir::Object& child) { return Named(child, facts); });
}

const Expr* AsExpr(const ir::Object& value) {
  const auto* axis = value.As<ir::IterVar>();
  return axis != nullptr ? axis->var.get() : value.As<Expr>();
}

}  // namespace

Describer::Describer(const Analysis& analysis, Span span) : facts_(analysis.facts()) {
  // A macro's variables are those of any function.
  const auto holds_span = [&](const eval::Facts::Built& built) {
    return built.statement->kind == syntax::Kind::kFunction && built.statement->span.Contains(span);
  };
  const bool is_in_function = std::ranges::any_of(facts_.built, holds_span);
  for (const eval::Facts::Built& built : facts_.built) {
    if (!built.ir->Is<ir::PrimFunc>() || (is_in_function && !holds_span(built))) continue;
    ir::Walk(*built.ir, [&](const ir::Object& node) {
      Note(node);
      return !node.Is<Expr>() || node.Is<ir::PrimFunc>();
    });
  }
}

void Describer::Note(const ir::Object& node) {
  const Ref<Expr> zero = ir::IntImm::Get(ir::kInt32, 0);
  if (const auto* loop = node.As<ir::For>()) {
    domains_[loop->loop_var.get()] = {RoleOf(*loop), loop->min, loop->extent, loop->step};
  } else if (const auto* axis = node.As<ir::IterVar>(); axis != nullptr && axis->dom) {
    domains_.try_emplace(axis->var.get(), Domain{RoleOf(*axis), axis->dom->min, axis->dom->extent});
  } else if (const auto* launch = node.As<ir::AttrStmt>()) {
    const auto* thread = launch->node.As<ir::IterVar>();
    if (thread != nullptr &&
        (launch->attr_key == "thread_extent" || launch->attr_key == "virtual_thread"))
      domains_.try_emplace(thread->var.get(), Domain{RoleOf(*thread), zero, launch->value});
  } else if (const auto* ids = node.As<ir::ScopeIdDef>()) {
    const std::string role =
        fmt::format("T.{}", ir::ScopeIdDef::kFunctions[static_cast<size_t>(ids->scope)]);
    for (size_t i = 0; i < std::min(ids->extents.size(), ids->def_ids.size()); ++i)
      domains_[ids->def_ids[i].get()] = {role, zero, ids->extents[i]};
  } else if (const auto* binding = node.As<ir::Bind>()) {
    values_[binding->var.get()] = binding->value.get();
  }
}

std::string Describer::Size(const Expr& size) const {
  return dialect::Describe(Named(size, facts_)->To<Expr>());
}

std::string Describer::Range(const Domain& domain) const {
  const std::string start = Size(*domain.min);
  std::string end = Size(*domain.extent);
  // An unknown `stop - start` is not folded.
  if (domain.extent->kind() == ir::Kind::kSub && start != "?" &&
      Size(*domain.extent->To<ir::Binary>().b) == start) {
    end = Size(*domain.extent->To<ir::Binary>().a);
  } else if (start != "0") {
    try {
      end = Size(*arith::Analyzer().Simplify(*arith::Add(domain.min, domain.extent)));
    } catch (const Error&) {
      end = fmt::format("{} + {}", start, end);
    }
  }
  const bool has_step = domain.step && !ir::IsConstant(*domain.step, 1);
  return fmt::format("[{}, {}){}", start, end, has_step ? " by " + Size(*domain.step) : "");
}

Description Describer::Buffer(const ir::BufferType& buffer, const ir::List<Expr>& shape) const {
  std::string sizes;
  for (const Ref<Expr>& size : shape) sizes += (sizes.empty() ? "" : ", ") + Size(*size);
  const ir::DataType dtype = buffer.dtype->dtype;
  const std::string& scope = buffer.storage_scope;
  return {fmt::format("T.Buffer(({}{}), {}{})", sizes, shape.size() == 1 ? "," : "",
                      dtype.is_unknown() ? "?" : '"' + dtype.Name() + '"',
                      scope.empty() || scope == "global" ? "" : ", scope=\"" + scope + '"'),
          sizes};
}

Description Describer::Describe(const ir::Object& value) const {
  if (const auto* region = value.As<ir::TensorRegion>()) {
    ir::List<Expr> extents;
    for (const Ref<ir::Range>& range : region->region) extents.push_back(range->extent);
    Description description = Buffer(region->source->buffer(), extents);
    description.remark = "a region of " + region->source->name;
    return description;
  }
  const Expr* expr = AsExpr(value);
  if (expr == nullptr || !expr->ty || expr->ty->Is<ir::UnknownType>()) return {};
  if (const auto* buffer = expr->ty.As<ir::BufferType>()) return Buffer(*buffer, buffer->shape);

  Description description;
  if (!expr->is_prim() || !expr->dtype().is_unknown())
    description.type = dialect::Describe(*expr->ty);
  if (const auto domain = domains_.find(expr->As<ir::Var>()); domain != domains_.end()) {
    description.range = Range(domain->second);
    description.remark = fmt::format("{} over {}", domain->second.role, description.range);
  }
  return description;
}

void Describer::Assume(const Expr& expr, arith::Analyzer& analyzer,
                       std::unordered_set<const ir::Var*>& seen) const {
  constexpr size_t kMostVariables = 100;
  ir::UsesVar(expr, [&](const ir::Var& var) {
    if (seen.size() >= kMostVariables || !seen.insert(&var).second) return false;
    if (const auto value = values_.find(&var); value != values_.end()) {
      Assume(*value->second, analyzer, seen);
      analyzer.Bind(var, *value->second);
    } else if (const auto found = domains_.find(&var); found != domains_.end()) {
      const Domain& domain = found->second;
      Assume(*domain.min, analyzer, seen);
      Assume(*domain.extent, analyzer, seen);
      analyzer.Bind(var, *ir::Make<ir::Range>(domain.min, domain.extent));
    }
    return false;
  });
}

std::string Describer::Bounds(const ir::Object& value) const {
  const Expr* expr = AsExpr(value);
  if (expr == nullptr || expr->partial() || !expr->is_prim() || !expr->dtype().is_int()) return "";
  try {
    arith::Analyzer analyzer;
    std::unordered_set<const ir::Var*> seen;
    Assume(*expr, analyzer, seen);
    const arith::Bounds bounds = analyzer.BoundsOf(*expr);
    // Those of the dtype tell nothing.
    const arith::Bounds widest = analyzer.BoundsOf(*ir::Make<ir::Var>(expr->ty));
    if (bounds.min <= widest.min || bounds.max >= widest.max) return "";
    return fmt::format("[{}, {})", bounds.min, bounds.max + 1);
  } catch (const Error&) {
    return "";
  }
}

}  // namespace tvmscript::assist
