#include "scope_ids.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tvmscript/arith/counts.h"

namespace tvmscript::verify {
namespace {

using Binding = ir::ScopeIdDef::Binding;
using enum ir::ScopeIdDef::Binding;

constexpr int64_t kWarpSize = 32;

/// The extent of `whole` is the product of the other two.
struct Product {
  Binding whole;
  Binding outer;
  Binding inner;
};

constexpr auto kProducts = std::to_array<Product>({
    {kKernelCta, kKernelCluster, kClusterCta},
    {kCtaWarp, kCtaWarpgroup, kWarpgroupWarp},
    {kCtaThread, kCtaWarp, kWarpThread},
    {kCtaThread, kCtaWarpgroup, kWarpgroupThread},
    {kWarpgroupThread, kWarpgroupWarp, kWarpThread},
});

std::string_view NameOf(Binding binding) {
  return ir::ScopeIdDef::kFunctions[static_cast<size_t>(binding)];
}

std::optional<int64_t> Times(std::optional<int64_t> a, std::optional<int64_t> b) {
  int64_t product = 0;
  if (!a || !b || __builtin_mul_overflow(*a, *b, &product)) return std::nullopt;
  return product;
}

std::optional<int64_t> ConstantExtent(const ir::ScopeIdDef& ids) {
  return ids.extents.empty() ? std::nullopt : arith::ConstantProduct(ids.extents);
}

/// What the ids so far say about the kernel's shape. Each function gives a complaint, or nothing.
class Launch {
 public:
  std::string Add(const ir::ScopeIdDef& ids) {
    if (!ids.preferred_extents.empty() && ids.preferred_extents.size() != ids.extents.size())
      return "`preferred` must have as many extents as the ids have";
    At(ids.scope).is_used = true;
    std::string complaint = Learn(ids.scope, ConstantExtent(ids));
    for (size_t round = 0; round < kProducts.size(); ++round) {
      for (const Product& rule : kProducts) {
        if (complaint.empty()) complaint = Apply(rule);
      }
    }
    return complaint.empty() ? CheckThreads() : complaint;
  }

  [[nodiscard]] bool Uses(Binding binding) { return At(binding).is_used; }

 private:
  struct Entry {
    bool is_used = false;
    std::optional<int64_t> extent;
  };

  Entry& At(Binding binding) { return entries_[static_cast<size_t>(binding)]; }

  std::string Learn(Binding binding, std::optional<int64_t> extent) {
    Entry& entry = At(binding);
    if (!extent || entry.extent == extent) return {};
    if (entry.extent) {
      return fmt::format("the kernel's ids give `T.{}` both the extent {} and the extent {}",
                         NameOf(binding), *entry.extent, *extent);
    }
    entry = {true, extent};
    return {};
  }

  std::string Apply(const Product& rule) {
    const std::optional<int64_t> outer = At(rule.outer).extent;
    const std::optional<int64_t> inner = At(rule.inner).extent;
    if (outer && inner) return Learn(rule.whole, Times(outer, inner));
    const std::optional<int64_t> whole = At(rule.whole).extent;
    const int64_t part = outer.value_or(inner.value_or(0));
    if (!whole || part <= 0) return {};
    if (*whole % part == 0) return Learn(outer ? rule.inner : rule.outer, *whole / part);
    return fmt::format("the extent {} of `T.{}` is no multiple of the extent {} of `T.{}`", *whole,
                       NameOf(rule.whole), part, NameOf(outer ? rule.outer : rule.inner));
  }

  std::string CheckThreads() {
    const std::optional<int64_t> threads = At(kCtaThread).extent;
    if (!threads) return {};
    if (*threads <= 0) return fmt::format("a kernel cannot have {} threads", *threads);
    const bool has_warps =
        Uses(kCtaWarp) || Uses(kWarpThread) || Uses(kCtaWarpgroup) || Uses(kWarpgroupWarp);
    if (!has_warps || *threads % kWarpSize == 0) return {};
    return fmt::format("the kernel counts warps, but its {} threads are no multiple of {}",
                       *threads, kWarpSize);
  }

  std::array<Entry, ir::ScopeIdDef::kFunctions.size()> entries_;
};

}  // namespace

std::optional<Violation> VerifyScopeIds(std::span<const ir::ScopeIdDefStmt* const> statements,
                                        bool is_complete) {
  Launch launch;
  const ir::ScopeIdDefStmt* pair = nullptr;
  for (const ir::ScopeIdDefStmt* statement : statements) {
    if (std::string complaint = launch.Add(*statement->def); !complaint.empty())
      return Violation{statement->span(), std::move(complaint), {}};
    if (statement->def->scope == kClusterCtaPair) pair = statement;
  }
  const bool has_cluster = std::ranges::any_of(
      statements, [](const auto* statement) { return statement->def->scope == kClusterCta; });
  if (pair == nullptr || has_cluster || !is_complete) return std::nullopt;
  return Violation{
      pair->span(), "`T.cta_id_in_pair` needs a `T.cta_id_in_cluster` in its kernel", {}};
}

}  // namespace tvmscript::verify
