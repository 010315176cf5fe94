#include "differences.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "alignment.h"
#include "tvmscript/ir/stmt.h"
#include "wording.h"

namespace tvmscript::compare {
namespace {

/// Lines that follow one another, and that only one side has.
struct Run {
  void Add(const Line& line, std::string_view rows, uint32_t depth) {
    lines.push_back(&line);
    for (size_t end = 0; end != std::string_view::npos; rows.remove_prefix(end + 1)) {
      end = rows.find('\n');
      text.append(text.empty() ? "" : "\n").append(size_t{4} * depth, ' ') += rows.substr(0, end);
    }
  }

  /// "2 loops around existing code"
  [[nodiscard]] std::string Describe() const {
    if (wrappers == 0) return Count(lines);
    return Count(lines) + (wrappers < lines.size() ? ", partly" : "") + " around existing code";
  }

  std::vector<const Line*> lines;
  std::string text;
  /// That of its first line, or else of the line before the gap.
  Span span;
  /// How many of its lines are heads around code that both sides have.
  size_t wrappers = 0;
};

/// One side, and which of its units have partners.
struct Half {
  explicit Half(const Subject& subject)
      : outline(OutlineOf(*subject.root, subject.source)),
        prints(outline),
        quoter(subject),
        partners(outline.size(), Unit::kNone),
        moves(outline.size(), Unit::kNone) {}

  /// The loops without partners that stand around lines that have some, if they have twins.
  [[nodiscard]] std::vector<uint32_t> StrayLoops() const {
    std::vector<uint32_t> loops;
    uint32_t next_paired = Unit::kNone;
    for (auto i = static_cast<uint32_t>(outline.size()); i-- > 0;) {
      if (partners[i] != Unit::kNone) {
        next_paired = i;
      } else if (next_paired < outline[i].end && prints.Of(outline[i]).twin != 0) {
        loops.push_back(i);
      }
    }
    return loops;
  }

  [[nodiscard]] Run UnitsBetween(uint32_t begin, uint32_t end) const {
    while (begin < end && moves[begin] != Unit::kNone) ++begin;
    Run run{.span = outline[begin < end || begin == 0 ? begin : begin - 1].span};
    uint32_t depth = UINT32_MAX;
    for (uint32_t i = begin; i < end; ++i) depth = std::min(depth, outline[i].depth);
    uint32_t clause_end = 0;
    for (uint32_t i = begin; i < end;) {
      if (moves[i] != Unit::kNone) {
        ++i;
        ++depth;  // The rest lies inside it.
        continue;
      }
      const Unit& unit = outline[i];
      const bool is_whole = unit.role == Role::kStatement && unit.end <= end;
      run.Add(unit, is_whole ? quoter.Whole(unit.node) : quoter.Of(unit), unit.depth - depth);
      // A whole branch counts as one, as a whole loop does.
      if (i < clause_end) run.lines.pop_back();
      if (unit.role == Role::kClause && unit.end <= end) clause_end = unit.end;
      run.wrappers += unit.end > end ? 1 : 0;
      i = is_whole ? unit.end : i + 1;
    }
    return run;
  }

  [[nodiscard]] Run MembersBetween(const Unit& head, std::span<const Line* const> members,
                                   uint32_t begin, uint32_t end) const {
    Run run{.span = begin < end ? members[begin]->span : head.span};
    for (uint32_t i = begin; i < end; ++i) run.Add(*members[i], quoter.Of(*members[i]), 0);
    return run;
  }

  /// The nearest unit around `unit` that has a partner.
  [[nodiscard]] uint32_t FrameOf(uint32_t unit) const {
    do {
      unit = outline[unit].parent;
    } while (unit != Unit::kNone && partners[unit] == Unit::kNone);
    return unit;
  }

  /// The name of the innermost block that holds `unit` or is it. The root block says nothing.
  [[nodiscard]] std::string_view BlockOf(uint32_t unit) const {
    for (; unit != Unit::kNone; unit = outline[unit].parent) {
      const ir::Object* node = outline[unit].node;
      const auto* realize = node != nullptr ? node->As<ir::SBlockRealize>() : nullptr;
      if (realize != nullptr && realize->block->name_hint != "root")
        return realize->block->name_hint;
    }
    return {};
  }

  Outline outline;
  Fingerprints prints;
  Quoter quoter;
  std::vector<uint32_t> partners;
  /// For a loop that has moved past others, its unit on the other side.
  std::vector<uint32_t> moves;
};

/// The members of a head that stand in one field, and their fingerprints.
struct Members {
  Members(const Half& half, const Unit& head, const ir::FieldInfo* field) {
    for (const Line& member : head.members) {
      if (member.field != field) continue;
      lines.push_back(&member);
      prints.push_back(half.prints.Of(member));
    }
  }
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(lines.size()); }
  [[nodiscard]] bool IsWritten() const {
    return std::ranges::any_of(lines, [](const Line* line) { return !line->is_inferred; });
  }

  std::vector<const Line*> lines;
  std::vector<Fingerprint> prints;
};

/// Lines that are removed at one place and added with the same text at another have moved.
void JoinMoves(std::vector<Difference>& differences) {
  std::unordered_multimap<std::string_view, Difference*> added;
  for (Difference& difference : differences) {
    if (difference.change == Change::kAdded) added.emplace(difference.after.text, &difference);
  }
  for (Difference& difference : differences) {
    const auto found =
        difference.change == Change::kRemoved ? added.find(difference.before.text) : added.end();
    if (found == added.end()) continue;
    difference.change = Change::kMoved;
    difference.message.replace(0, Name(Change::kRemoved).size(), Name(Change::kMoved));
    difference.after = found->second->after;
    found->second->message.clear();
    added.erase(found);
  }
  std::erase_if(differences,
                [](const Difference& difference) { return difference.message.empty(); });
}

class Differ {
 public:
  Differ(const Subject& before, const Subject& after, const PieceFinder::Rules& rules)
      : before_(before), after_(after), finder_(before_.prints, after_.prints, rules) {}

  /// What is inferred counts only if nothing else differs.
  std::vector<Difference> Take() {
    Fingerprints::FindTwins(before_.prints, after_.prints);
    const std::vector<Pair> pairs =
        AlignUnits(before_.outline, before_.prints, after_.outline, after_.prints);
    for (const auto [left, right] : pairs) {
      before_.partners[left] = right;
      after_.partners[right] = left;
      finder_.PairDefinitions(before_.outline[left], after_.outline[right]);
    }
    PairMovedLoops();
    Pair next;
    for (const Pair pair : pairs) {
      AddUnitsBetween(next, pair);
      CompareUnits(pair);
      next = {pair.before + 1, pair.after + 1};
    }
    AddUnitsBetween(next, {static_cast<uint32_t>(before_.outline.size()),
                           static_cast<uint32_t>(after_.outline.size())});
    JoinMoves(found_);
    return std::move(found_.empty() && !has_met_callee() ? inferred_ : found_);
  }

  [[nodiscard]] bool has_met_callee() const { return finder_.has_met_callee(); }

 private:
  void PairMovedLoops() {
    std::unordered_map<uint64_t, std::vector<uint32_t>> waiting;
    for (const uint32_t left : before_.StrayLoops())
      waiting[before_.prints.Of(before_.outline[left]).twin].push_back(left);
    for (const uint32_t right : after_.StrayLoops()) {
      std::vector<uint32_t>& twins = waiting[after_.prints.Of(after_.outline[right]).twin];
      if (twins.size() != 1 || before_.moves[twins[0]] != Unit::kNone) continue;
      before_.moves[twins[0]] = right;
      after_.moves[right] = twins[0];
      finder_.PairDefinitions(before_.outline[twins[0]], after_.outline[right]);
    }
  }

  void AddMovedLoop(uint32_t unit) {
    const Unit& before = before_.outline[after_.moves[unit]];
    const Unit& after = after_.outline[unit];
    const ir::Var* outer =
        after.parent != Unit::kNone ? DefinedBy(after_.outline[after.parent]) : nullptr;
    block_ = after_.BlockOf(unit);
    Add(Change::kMoved,
        outer != nullptr ? "moved a loop to just inside that of " + Mention(outer->name)
                         : "moved a loop",
        before, after);
    CompareLines(before, after);
  }

  void AddUnitsBetween(Pair begin, Pair end) {
    if (begin == end) return;
    for (uint32_t unit = begin.after; unit < end.after; ++unit) {
      if (after_.moves[unit] != Unit::kNone) AddMovedLoop(unit);
    }
    block_ = begin.before < end.before ? before_.BlockOf(before_.outline[begin.before].parent)
                                       : after_.BlockOf(after_.outline[begin.after].parent);
    Run removed = before_.UnitsBetween(begin.before, end.before);
    Run added = after_.UnitsBetween(begin.after, end.after);
    // A head that is dissolved is not replaced by a statement beside it.
    if (!removed.lines.empty() && !added.lines.empty() &&
        (removed.wrappers == 0) != (added.wrappers == 0)) {
      AddRuns(std::exchange(removed, {.span = removed.span}), {.span = added.span});
    }
    AddRuns(std::move(removed), std::move(added));
  }

  void AddRuns(Run removed, Run added, bool is_written = false) {
    if (removed.lines.empty() && added.lines.empty()) return;
    Difference difference{.block = std::string(block_)};
    if (removed.lines.empty()) {
      difference.change = Change::kAdded;
      difference.message = "added " + added.Describe();
    } else if (added.lines.empty()) {
      difference.change = Change::kRemoved;
      difference.message = "removed " + removed.Describe();
    } else {
      const std::string old_lines = Count(removed.lines);
      const std::string new_lines = Count(added.lines);
      const bool are_alike = old_lines == new_lines;
      difference.message =
          fmt::format("replaced {}{}", old_lines, are_alike ? "" : " by " + new_lines);
    }
    bool is_inferred = !is_written;
    for (const Run* run : {&removed, &added}) {
      for (const Line* line : run->lines) {
        difference.message += Remark(*line, run == &added ? Change::kAdded : Change::kRemoved);
        is_inferred = is_inferred && line->is_inferred && line->value == nullptr;
      }
    }
    difference.before = before_.quoter.At(removed.span, std::move(removed.text));
    difference.after = after_.quoter.At(added.span, std::move(added.text));
    (is_inferred ? inferred_ : found_).push_back(std::move(difference));
  }

  void CompareUnits(Pair pair) {
    const Unit& before = before_.outline[pair.before];
    const Unit& after = after_.outline[pair.after];
    block_ = after_.BlockOf(pair.after);
    CompareFrames(pair);
    CompareLines(before, after);
    CompareVisibility(before, after);

    std::vector<const ir::FieldInfo*> fields;
    for (const Unit* head : {&before, &after}) {
      for (const Line& member : head->members) {
        if (std::ranges::count(fields, member.field) == 0) fields.push_back(member.field);
      }
    }
    for (const ir::FieldInfo* field : fields) CompareMembers(before, after, field);
  }

  void CompareMembers(const Unit& before, const Unit& after, const ir::FieldInfo* field) {
    const Members left(before_, before, field);
    const Members right(after_, after, field);
    // Regions that one side writes out do not follow from its body.
    const bool is_written = left.IsWritten() || right.IsWritten();
    const std::vector<Pair> pairs = AlignLines(left.prints, right.prints);
    for (const Pair pair : pairs)
      finder_.PairDefinitions(*left.lines[pair.before], *right.lines[pair.after]);
    Pair next;
    const auto add_until = [&](Pair end) {
      if (next == end) return;
      AddRuns(before_.MembersBetween(before, left.lines, next.before, end.before),
              after_.MembersBetween(after, right.lines, next.after, end.after), is_written);
    };
    for (const Pair pair : pairs) {
      add_until(pair);
      CompareLines(*left.lines[pair.before], *right.lines[pair.after]);
      next = {pair.before + 1, pair.after + 1};
    }
    add_until({left.size(), right.size()});
  }

  Difference& Add(Change change, std::string message, const Line& before, const Line& after) {
    const bool is_inferred = before.is_inferred && after.is_inferred && before.value == nullptr;
    return (is_inferred ? inferred_ : found_)
        .emplace_back(Difference{change, std::move(message), std::string(block_),
                                 before_.quoter.At(before.span, before_.quoter.Of(before)),
                                 after_.quoter.At(after.span, after_.quoter.Of(after))});
  }

  void CompareLines(const Line& before, const Line& after) {
    const std::vector<Clash> clashes = finder_.Find(before, after);
    if (clashes.empty()) return;
    const Line* line = &before;
    Difference& difference = Add(Change::kChanged, "changed " + Count({&line, 1}), before, after);
    std::set<std::string> said;
    for (const Clash& clash : clashes) {
      const ir::Var* partner =
          clash.before.node != nullptr ? finder_.PartnerOf(*clash.before.node) : nullptr;
      Piece piece = Describe(clash, before_.quoter, after_.quoter, partner);
      piece.message += Remark(before, Change::kChanged);
      if (said.insert(piece.message + piece.before.text + piece.after.text).second)
        difference.pieces.push_back(std::move(piece));
    }
    MarkWords(difference.before, difference.after, finder_.names(), clashes.size() == 1);
  }

  /// Whether a line has left or entered a head that both sides have.
  void CompareFrames(Pair pair) {
    const uint32_t left = before_.FrameOf(pair.before);
    const uint32_t right = after_.FrameOf(pair.after);
    const uint32_t expected = left == Unit::kNone ? left : before_.partners[left];
    if (expected == right) return;
    // Both frames start before the line, so the later one is the one that it entered or left.
    const bool enters = right != Unit::kNone && (expected == Unit::kNone || right > expected);
    const std::string frame =
        enters ? after_.quoter.Of(after_.outline[right]) : before_.quoter.Of(before_.outline[left]);
    Add(Change::kMoved,
        fmt::format("moved {} {}", enters ? "into" : "out of",
                    Mention(std::string_view(frame).substr(0, frame.find(":\n")))),
        before_.outline[pair.before], after_.outline[pair.after]);
  }

  /// Whether `R.output` lists a binding, if its dataflow block is on both sides.
  void CompareVisibility(const Unit& before, const Unit& after) {
    const ir::Var* left = DefinedBy(before);
    const ir::Var* right = DefinedBy(after);
    if (left == nullptr || right == nullptr || left->kind() == right->kind()) return;
    if (before.parent == Unit::kNone || before_.partners[before.parent] != after.parent) return;
    const ir::Object* frame = before_.outline[before.parent].node;
    if (frame == nullptr || frame->kind() != ir::Kind::kDataflowBlock) return;
    Add(Change::kChanged,
        fmt::format("{} is {} an output of its block", Mention(right->name),
                    right->kind() == ir::Kind::kVar ? "now" : "no longer"),
        before, after);
  }

  Half before_;
  Half after_;
  PieceFinder finder_;
  std::string_view block_;
  std::vector<Difference> found_;
  std::vector<Difference> inferred_;
};

}  // namespace

std::vector<Difference> FindDifferences(const Subject& before, const Subject& after,
                                        const PieceFinder::Rules& rules) {
  Differ differ(before, after, rules);
  std::vector<Difference> differences = differ.Take();
  if (!differences.empty() || differ.has_met_callee()) return differences;

  // No line shows it: the blocks are cut differently, say, or only one release has the field.
  const std::optional<ir::Mismatch> mismatch = FirstMismatch(*before.root, *after.root, rules.free);
  if (!mismatch) return {};
  const std::string where = mismatch->path.empty() ? "" : fmt::format(" in `{}`", mismatch->path);
  return {{.message = fmt::format("the IR differs{}: {}", where, mismatch->difference),
           .before = Quoter(before).At(before.root->span()),
           .after = Quoter(after).At(after.root->span())}};
}

}  // namespace tvmscript::compare
