#include "syntax/indentation.h"

#include <algorithm>

namespace tvmscript::syntax {
namespace {

constexpr std::string_view kMixedTabs = "the indentation mixes tabs and spaces inconsistently";

}  // namespace

bool Indentation::HasLevel(uint32_t characters) const {
  return std::ranges::any_of(
      levels_, [&](const Level& level) { return level.margin.characters == characters; });
}

Indentation::Change Indentation::Enter(Margin margin, After after) {
  if (levels_.empty()) levels_.push_back({margin, margin});
  Level& level = levels_.back();
  if (margin == level.former && after == After::kStatement) level.margin = margin;
  if (margin == level.margin) return {};
  if (margin.columns <= level.margin.columns) return Leave(margin);

  Change change;
  change.indent = true;
  if (margin.characters <= level.margin.characters) change.mistake = kMixedTabs;
  levels_.push_back({margin, margin, after});
  return change;
}

Indentation::Change Indentation::Leave(Margin margin) {
  Change change;
  while (depth() > 0 && margin.columns <= levels_[depth() - 1].margin.columns) {
    levels_.pop_back();
    ++change.dedents;
  }
  Level& level = levels_.back();
  if (margin == level.margin) return change;

  if (margin.columns == level.margin.columns) {
    change.mistake = kMixedTabs;
  } else if (depth() == 0) {
    change.left_of_first = true;
    level.former = margin;
  } else if (level.opened != After::kLostLines) {
    change.mistake = "the indentation matches no enclosing block";
  }
  level.margin = margin;
  return change;
}

}  // namespace tvmscript::syntax
