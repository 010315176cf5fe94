#include "witness.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace tvmscript::lint {
namespace {

using Op = Atom::Op;
/// The values of every atom, while each counter runs over a part of its own.
using Box = std::vector<Bounds>;
using Sizes = FunctionRef<int64_t(uint32_t variable)>;

constexpr int kMostBoxes = 600;

/// Every symbol takes each of these in turn. The last is a multiple of every usual tile size.
constexpr auto kEqualSizes =
    std::to_array<int64_t>({4, 8, 16, 32, 64, 128, 1024, 1, 2, 3, 5, 6, 7, 720'720 * 256});

/// Odd numbers that fall where the typical sizes rise.
int64_t OddSize(uint32_t variable) {
  constexpr int64_t kFirst = 20'011;
  constexpr int64_t kStep = 302;
  return kFirst - kStep * variable;
}

/// Halves the counters' ranges, the outermost first, until the goal and the guards are decided. It
/// takes the more promising half first, so the point that it finds is all but the highest.
class Search {
 public:
  Search(const Space& space, const Form& goal, Sizes sizes) : space_(space), goal_(goal) {
    for (const Atom& atom : space.atoms()) {
      const int64_t size = atom.op == Op::kSymbol ? sizes(atom.variable) : 0;
      whole_.push_back(atom.op == Op::kSymbol ? Bounds{size, size} : BoundsOf(atom, whole_));
    }
    Explore(whole_);
  }

  [[nodiscard]] bool found() const { return !point_.empty(); }
  [[nodiscard]] bool is_refuted() const { return !found() && !gave_up_; }
  [[nodiscard]] bool holds_everywhere() const { return BoundsOf(goal_, whole_).min >= 0; }
  [[nodiscard]] int64_t value() const { return BoundsOf(goal_, point_).min; }
  [[nodiscard]] const Box& point() const { return point_; }

 private:
  /// `box` with one counter narrowed.
  [[nodiscard]] Box Narrowed(Box box, size_t counter, Bounds range) const {
    const std::span<const Atom> atoms = space_.atoms();
    const uint64_t changed = uint64_t{1} << atoms[counter].variable;
    box[counter] = range;
    for (size_t i = counter + 1; i < atoms.size(); ++i) {
      if (!atoms[i].is_variable() && (atoms[i].depends_on & changed) != 0)
        box[i] = BoundsOf(atoms[i], box);
    }
    return box;
  }

  void Explore(const Box& box) {
    const Bounds goal = BoundsOf(goal_, box);
    if (goal.max < 0 || found()) return;
    uint64_t open = goal.min < goal.max ? VariablesOf(goal_, space_.atoms()) : 0;
    bool is_decided = goal.min == goal.max;
    for (const Form& guard : space_.guards()) {
      const Bounds holds = BoundsOf(guard, box);
      if (holds.max < 0) return;
      if (holds.min < 0) open |= VariablesOf(guard, space_.atoms());
      is_decided = is_decided && holds.min >= 0;
    }
    if (is_decided) return Settle(box);
    const std::optional<size_t> counter = FirstRunning(box, open);
    if (!counter || box[*counter].min < 0 || (boxes_ += 2) > kMostBoxes) {
      gave_up_ = true;
      return;
    }
    const auto [min, max] = box[*counter];
    const int64_t middle = min + (max - min) / 2;
    std::array halves{Narrowed(box, *counter, {min, middle}),
                      Narrowed(box, *counter, {middle + 1, max})};
    if (BoundsOf(goal_, halves[1]).max > BoundsOf(goal_, halves[0]).max) halves[0].swap(halves[1]);
    for (const Box& half : halves) Explore(half);
  }

  [[nodiscard]] std::optional<size_t> FirstRunning(const Box& box, uint64_t variables) const {
    for (size_t i = 0; const Atom& atom : space_.atoms()) {
      const bool runs = atom.op == Op::kCounter && box[i].min < box[i].max;
      if (runs && (variables >> atom.variable & 1) != 0) return i;
      ++i;
    }
    return std::nullopt;
  }

  /// Any point of the box will do.
  void Settle(Box box) {
    while (const std::optional<size_t> counter = FirstRunning(box, ~uint64_t{0})) {
      const int64_t first = std::max<int64_t>(box[*counter].min, 0);
      box = Narrowed(std::move(box), *counter, {first, first});
    }
    // A place outside all loops has no atom to mark that it is found.
    box.emplace_back();
    point_ = std::move(box);
  }

  const Space& space_;
  const Form& goal_;
  Box whole_;
  Box point_;
  int boxes_ = 0;
  bool gave_up_ = false;
};

/// Whether a guard says the opposite of `goal`, as `i < n` does for an index `i` and a size `n`.
bool IsGuardedAgainst(const Space& space, const Form& goal) {
  return std::ranges::any_of(
      space.guards(), [&](const Form& guard) { return space.TypicalBounds(goal + guard).max < 0; });
}

/// Whether a condition is meant to say that and is off by one, as `i <= n` is.
bool IsGuardedTooLoosely(const Space& space, const Form& goal) {
  const auto is_symbol = [&](Form::Term term) {
    return space.atoms()[term.atom].op == Op::kSymbol;
  };
  return std::ranges::any_of(goal.terms, is_symbol) &&
         std::ranges::count(space.guards(), Form() - goal) > 0;
}

uint64_t SymbolsOf(const Space& space) {
  uint64_t symbols = 0;
  for (const Atom& atom : space.atoms()) symbols |= atom.op == Op::kSymbol ? atom.depends_on : 0;
  return symbols;
}

/// Whether a few sizes speak for all. With divisions, any size may be the exception.
bool FollowsOneSize(const Space& space, const Form& goal) {
  const uint64_t symbols = SymbolsOf(space) & VariablesOf(goal, space.atoms());
  const auto is_periodic = [&](const Atom& atom) {
    return (atom.op == Op::kFloorMod || atom.op == Op::kFloorDiv) &&
           (atom.depends_on & symbols) != 0;
  };
  return std::has_single_bit(symbols) && std::ranges::none_of(space.atoms(), is_periodic) &&
         space.variables()[static_cast<size_t>(std::countr_zero(symbols))].is_size;
}

}  // namespace

std::string Witness::Describe(std::initializer_list<Form> forms) const {
  uint64_t used = 0;
  for (const Form& form : forms) used |= VariablesOf(form, space_->atoms());
  std::vector<std::string> parts;
  for (size_t i = 0; const Space::Variable& variable : space_->variables()) {
    if ((used >> i++ & 1) != 0 && variable.value.is_known)
      parts.push_back(fmt::format("`{}` is {}", variable.name, ValueOf(variable.value)));
  }
  std::string text;
  for (const std::string& part : parts) {
    text += &part == &parts.front() ? " when " : &part == &parts.back() ? " and " : ", ";
    text += part;
  }
  return text;
}

std::optional<Witness> FindWitness(const Space& space, const Form& excess, Demand demand) {
  if (!excess.is_known) return std::nullopt;
  const bool always = demand.in_every_round || space.has_unknown_guard();
  const bool has_symbols = SymbolsOf(space) != 0;
  const Bounds typical = space.TypicalBounds(excess);
  const bool is_typical = (always ? typical.min : typical.max) >= 0;
  const bool is_loose = !always && has_symbols && IsGuardedTooLoosely(space, excess);
  if (!is_loose && (!is_typical || IsGuardedAgainst(space, excess))) return std::nullopt;

  const Search first(space, excess, [](uint32_t variable) { return Space::TypicalSize(variable); });
  if (!first.found() && !is_loose) return std::nullopt;
  if (!has_symbols) return Witness(space, first.point());
  const Search second(space, excess, [](uint32_t variable) { return OddSize(variable); });
  if (!second.found() || (always && !second.holds_everywhere())) return std::nullopt;
  if (!is_loose && first.value() != second.value() && !FollowsOneSize(space, excess))
    return std::nullopt;

  std::optional<Witness> simplest;
  for (const int64_t size : kEqualSizes) {
    const auto sizes = [size](uint32_t /*variable*/) { return size; };
    const Search search(space, excess, sizes);
    const bool may_excuse = !is_loose && (size > 1 || !demand.from_size_two);
    if (may_excuse && search.is_refuted() && Search(space, Form(), sizes).found())
      return std::nullopt;
    if (search.found() && !simplest) simplest.emplace(space, search.point());
  }
  return simplest ? simplest : Witness(space, second.point());
}

}  // namespace tvmscript::lint
