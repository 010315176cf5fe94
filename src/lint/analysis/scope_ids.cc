#include "scope_ids.h"

#include <algorithm>
#include <array>

namespace tvmscript::lint {
namespace {

enum Level : uint8_t { kLane, kWarp, kWarpgroup, kCta, kCluster };

/// The digits of a thread's place in the grid that an id counts, both ends included.
struct Digits {
  int low;
  int high;
};

/// In the order of `ScopeIdDef::Binding`.
constexpr std::array<Digits, ir::ScopeIdDef::kFunctions.size()> kDigits{{
    {kCluster, kCluster},
    {kCta, kCluster},
    {kCta, kCta},
    {kWarpgroup, kWarpgroup},
    {kWarp, kWarpgroup},
    {kWarp, kWarp},
    {kLane, kLane},
    {kLane, kWarpgroup},
    {kLane, kWarp},
    {kCta, kCta},
}};

/// How many threads one step of each digit is, within a CTA.
constexpr std::array<int64_t, kCta> kThreads{1, 32, 128};

Digits DigitsOf(const ir::ScopeIdDef& ids) { return kDigits[static_cast<size_t>(ids.scope)]; }

}  // namespace

Form ScopeIds::Digit(int digit, Space& space) const {
  for (const ir::ScopeIdDef* ids : counted_) {
    const auto [low, high] = DigitsOf(*ids);
    if (digit < low || digit > high || ids->def_ids.size() != 1) continue;
    Form value = space.Value(*ids->def_ids[0]);
    if (digit > low)
      value = space.Apply(Atom::Op::kFloorDiv, value, {kThreads[digit] / kThreads[low]});
    if (digit < high)
      value = space.Apply(Atom::Op::kFloorMod, value, {kThreads[digit + 1] / kThreads[digit]});
    return value;
  }
  return Form::Unknown();
}

Form ScopeIds::Derive(const ir::ScopeIdDef& ids, size_t dimension, Space& space) const {
  for (const ir::ScopeIdDef* earlier : counted_) {
    if (earlier->scope == ids.scope && earlier->def_ids.size() == ids.def_ids.size())
      return space.Value(*earlier->def_ids[dimension]);
  }
  const auto [low, high] = DigitsOf(ids);
  if (high >= kCta || ids.def_ids.size() != 1) return Form::Unknown();
  Form value;
  for (int digit = low; digit <= high; ++digit)
    value = AddScaled(value, kThreads[digit] / kThreads[low], Digit(digit, space));
  return value;
}

void ScopeIds::Define(const ir::ScopeIdDef& ids, Space& space) {
  const Digits digits = DigitsOf(ids);
  const bool is_related = std::ranges::any_of(counted_, [&](const ir::ScopeIdDef* earlier) {
    return DigitsOf(*earlier).low <= digits.high && digits.low <= DigitsOf(*earlier).high;
  });
  for (size_t i = 0; i < ids.def_ids.size(); ++i) {
    if (is_related) {
      space.Bind(*ids.def_ids[i], Derive(ids, i, space));
    } else {
      space.Run(*ids.def_ids[i], {},
                i < ids.extents.size() ? space.Size(*ids.extents[i]) : Form::Unknown());
    }
  }
  if (!is_related) counted_.push_back(&ids);
}

}  // namespace tvmscript::lint
