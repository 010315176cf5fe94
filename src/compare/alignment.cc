// Equal keys give anchors in linear time. Then the lines around each gap are aligned again by
// their likeness, which pairs changed lines and settles which of two equal lines is the new one.

#include "alignment.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "tvmscript/base/align.h"

namespace tvmscript::compare {
namespace {

using Prints = std::span<const Fingerprint>;
using Key = uint64_t Fingerprint::*;

/// From the strictest down. Each is tried only in the large gaps that the one before leaves.
constexpr std::array<Key, 3> kKeys{&Fingerprint::content, &Fingerprint::shape, &Fingerprint::name};
/// The most pairs of lines to weigh at once.
constexpr uint64_t kMostCells = uint64_t{1} << 16;
/// The anchors on either side of a gap that are open to doubt.
constexpr size_t kMargin = 24;

/// 0 if the two are not versions of one line.
uint32_t Likeness(const Fingerprint& a, const Fingerprint& b) {
  if (a.family != b.family || a.twin != b.twin || (a.anchors == 0) != (b.anchors == 0)) return 0;
  constexpr uint32_t kLeast = 5;
  uint32_t score = 0;
  if (a.content == b.content) {
    score = 32;
  } else if (a.shape == b.shape) {
    score = 16;
  } else if (const size_t all = (a.features | b.features).count(); all != 0) {
    score = 12 * (a.features & b.features).count() / all;
  }
  const bool has_same_name = a.name != 0 && a.name == b.name;
  if (has_same_name) score += 5;
  if (a.origins == b.origins) score += 2;
  // Passes renumber their variables, so a name counts for much only together with its use.
  if (a.usage != 0 && a.usage == b.usage) score += has_same_name && a.anchors == 0 ? 12 : 3;
  // Of two heads, the one around the same lines is the better partner, even if it has changed.
  if (a.anchors != 0) score = (a.anchors == b.anchors ? score : score / 3) + kLeast;
  if (a.is_unique && b.is_unique) score += 64;
  return score >= kLeast ? score : 0;
}

/// The lines from `begin` up to `end`, on both sides.
struct Window {
  Pair begin;
  Pair end;

  [[nodiscard]] uint32_t rows() const { return end.before - begin.before; }
  [[nodiscard]] uint32_t columns() const { return end.after - begin.after; }
  [[nodiscard]] uint64_t cells() const { return uint64_t{rows()} * columns(); }
};

Pair Next(Pair pair) { return {pair.before + 1, pair.after + 1}; }

/// The keys of the lines that may have a partner in `others`, and the positions of those lines.
struct Candidates {
  Candidates(Prints prints, Prints others, Key key, uint32_t first) {
    std::unordered_set<uint64_t> known;
    for (const Fingerprint& other : others) known.insert(other.*key ^ other.family);
    for (uint32_t i = 0; i < prints.size(); ++i) {
      const uint64_t value = prints[i].*key ^ prints[i].family;
      if (prints[i].*key == 0 || !known.contains(value)) continue;
      keys.push_back(value);
      positions.push_back(first + i);
    }
  }
  std::vector<uint64_t> keys;
  std::vector<uint32_t> positions;
};

class Aligner {
 public:
  Aligner(Prints before, Prints after)
      : before_(before),
        after_(after),
        end_{static_cast<uint32_t>(before.size()), static_cast<uint32_t>(after.size())} {}

  std::vector<Pair> Take() && {
    Anchor({{}, end_}, 0);
    anchors_.push_back(end_);
    for (size_t i = 0; i < anchors_.size(); ++i) {
      if (anchors_[i] != Start()) i = Mend(i);
      pairs_.push_back(anchors_[i]);
    }
    pairs_.pop_back();
    return std::move(pairs_);
  }

 private:
  [[nodiscard]] Pair Start() const { return pairs_.empty() ? Pair() : Next(pairs_.back()); }

  void Anchor(Window window, size_t level) {
    if (window.cells() <= kMostCells || level == kKeys.size()) return;
    const Prints before = before_.subspan(window.begin.before, window.rows());
    const Prints after = after_.subspan(window.begin.after, window.columns());
    const Candidates left(before, after, kKeys[level], window.begin.before);
    const Candidates right(after, before, kKeys[level], window.begin.after);
    Pair at;
    for (const char mark : Align(left.keys, right.keys)) {
      if (mark == ' ') {
        const Pair anchor{left.positions[at.before], right.positions[at.after]};
        Anchor({window.begin, anchor}, level + 1);
        anchors_.push_back(anchor);
        window.begin = Next(anchor);
      }
      at.before += mark != '+' ? 1 : 0;
      at.after += mark != '-' ? 1 : 0;
    }
    Anchor(window, level + 1);
  }

  /// In a run of equal lines, the gap may belong anywhere.
  [[nodiscard]] bool ContinuesRun(Pair pair) const {
    return pair.before != 0 && pair.before < end_.before &&
           before_[pair.before].content == before_[pair.before - 1].content;
  }

  /// Aligns the gap before an anchor, with its margins and the gaps in them. Returns the first
  /// anchor that it leaves alone.
  size_t Mend(size_t anchor) {
    for (size_t taken = 0; !pairs_.empty(); ++taken) {
      if (taken >= kMargin && !ContinuesRun(Next(pairs_.back()))) break;
      const Pair start = pairs_.size() > 1 ? Next(pairs_[pairs_.size() - 2]) : Pair();
      if (Window{start, anchors_[anchor]}.cells() > kMostCells / 2) break;
      pairs_.pop_back();
    }
    for (size_t calm = 0; anchor + 1 < anchors_.size(); ++anchor) {
      if (calm >= kMargin && !ContinuesRun(anchors_[anchor])) break;
      if (Window{Start(), anchors_[anchor + 1]}.cells() > kMostCells) break;
      calm = anchors_[anchor + 1] == Next(anchors_[anchor]) ? calm + 1 : 0;
    }
    Weigh({Start(), anchors_[anchor]});
    return anchor;
  }

  /// Adds the pairs whose likenesses have the greatest sum.
  void Weigh(Window window) {
    if (window.cells() > kMostCells) {
      const Pair middle{window.begin.before + window.rows() / 2,
                        window.begin.after + window.columns() / 2};
      Weigh({window.begin, middle});
      return Weigh({middle, window.end});
    }
    if (window.cells() == 0) return;
    const size_t width = window.columns() + 1;
    // The best sum for the lines from a row and a column on.
    std::vector<uint32_t> best((window.rows() + 1) * width);
    const auto likeness = [&](uint32_t row, uint32_t column) {
      return Likeness(before_[window.begin.before + row], after_[window.begin.after + column]);
    };
    for (uint32_t row = window.rows(); row-- > 0;) {
      for (uint32_t column = window.columns(); column-- > 0;) {
        const size_t at = row * width + column;
        best[at] = std::max(
            {best[at + 1], best[at + width], best[at + width + 1] + likeness(row, column)});
      }
    }
    for (uint32_t row = 0, column = 0; row < window.rows() && column < window.columns();) {
      const size_t at = row * width + column;
      const uint32_t score = likeness(row, column);
      if (score != 0 && best[at] == best[at + width + 1] + score) {
        pairs_.push_back({window.begin.before + row++, window.begin.after + column++});
      } else {
        ++(best[at] == best[at + width] ? row : column);
      }
    }
  }

  Prints before_;
  Prints after_;
  Pair end_;
  std::vector<Pair> anchors_;
  std::vector<Pair> pairs_;
};

/// The heads or the plain statements among some units of an outline.
struct Selection {
  Selection(const Outline& outline, const Fingerprints& all, bool heads, uint32_t begin,
            uint32_t end) {
    for (uint32_t i = begin; i < end; ++i) {
      if (outline[i].is_head != heads) continue;
      prints.push_back(all.Of(outline[i]));
      units.push_back(i);
    }
  }

  void CountAnchors(const Outline& outline, std::span<const Pair> leaves, uint32_t Pair::*side) {
    for (size_t i = 0; i < units.size(); ++i) {
      const auto end = std::ranges::lower_bound(leaves, outline[units[i]].end, {}, side);
      prints[i].anchors = static_cast<uint32_t>(end - leaves.begin());
    }
  }

  std::vector<Fingerprint> prints;
  std::vector<uint32_t> units;
};

void AddPairs(const Selection& before, const Selection& after, std::vector<Pair>& pairs) {
  for (const Pair pair : AlignLines(before.prints, after.prints))
    pairs.push_back({before.units[pair.before], after.units[pair.after]});
}

}  // namespace

std::vector<Pair> AlignLines(Prints before, Prints after) {
  if (before.empty() || after.empty()) return {};
  return Aligner(before, after).Take();
}

std::vector<Pair> AlignUnits(const Outline& before, const Fingerprints& before_prints,
                             const Outline& after, const Fingerprints& after_prints) {
  const Pair end{static_cast<uint32_t>(before.size()), static_cast<uint32_t>(after.size())};
  std::vector<Pair> leaves;
  AddPairs({before, before_prints, false, 0, end.before},
           {after, after_prints, false, 0, end.after}, leaves);

  std::vector<Pair> pairs;
  Pair begin;
  for (std::span<const Pair> rest = leaves;; rest = rest.subspan(1)) {
    const Pair stop = rest.empty() ? end : rest.front();
    Selection left(before, before_prints, true, begin.before, stop.before);
    Selection right(after, after_prints, true, begin.after, stop.after);
    left.CountAnchors(before, rest, &Pair::before);
    right.CountAnchors(after, rest, &Pair::after);
    AddPairs(left, right, pairs);
    if (rest.empty()) return pairs;
    pairs.push_back(stop);
    begin = Next(stop);
  }
}

}  // namespace tvmscript::compare
