#pragma once

#include <map>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "fingerprint.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/ir/value.h"

namespace tvmscript::compare {

/// A node; or with a `field`, its plain data or the items `[begin, end)` of its list.
struct Operand {
  const ir::Object* node = nullptr;
  Span span;
  const ir::FieldInfo* field = nullptr;
  size_t begin = 0;
  size_t end = 0;
  /// For a key that the map lacks, which is not the same as `None`.
  bool is_absent = false;
};

/// A place where two lines differ.
struct Clash {
  Operand before;
  Operand after;
  /// The key or the field, where the operands do not speak for themselves.
  std::string_view label;
};

/// New names, by the old ones.
using Renames = std::unordered_map<std::string_view, std::string_view>;

/// Compares the lines of two versions of a definition, and pairs their variables on the way.
class PieceFinder {
 public:
  struct Rules {
    ir::FreeVars free = ir::FreeVars::kByIdentity;
    /// The sides are of two releases, so a field that only one has says nothing.
    bool spans_releases = false;
    /// The functions whose names or types have changed, which is not said again at their calls.
    Renames callees;
    /// Equal functions that were all renamed go by the first one's new name in `callees`.
    Renames copies;
  };

  PieceFinder(const Fingerprints& before, const Fingerprints& after, const Rules& rules)
      : before_(before), after_(after), rules_(rules) {}

  /// Makes partners of what two lines define. Variables whose definitions have no partners pair
  /// where they first meet.
  void PairDefinitions(const Line& before, const Line& after);
  /// For the lines in order.
  std::vector<Clash> Find(const Line& before, const Line& after);

  /// Null if the variable of the first side has none.
  [[nodiscard]] const ir::Var* PartnerOf(const ir::Object& var) const;
  /// What the second side calls each name of the first, as of the last line.
  [[nodiscard]] const Renames& names() const { return names_; }
  /// Whether a line mentioned one of `Rules::callees`.
  [[nodiscard]] bool has_met_callee() const { return has_met_callee_; }

 private:
  /// Where two nodes stand.
  struct Site {
    Span before;
    Span after;
    std::string_view label;
    bool defines = false;
    /// They are statements, whose bodies are other lines.
    bool is_head = false;
    /// Inference copies types from elsewhere, so the spans in them mislead.
    bool is_in_type = false;
  };
  struct Partner {
    const ir::Var* var = nullptr;
    bool is_compared = false;
    bool has_other_type = false;
  };

  /// Each returns whether the nodes differ as a whole, and not only somewhere below.
  bool Nodes(const ir::Object* before, const ir::Object* after, Site site);
  bool Shared(const ir::Object& before, const ir::Object& after, const Site& site);
  bool Vars(const ir::Var& before, const ir::Var& after, const Site& site);
  bool Fields(const ir::Object& before, const ir::Object& after, const Site& site);
  bool Field(const ir::FieldInfo& field, const ir::Object& before, const ir::Object& after,
             Site site);
  bool Lists(const ir::FieldInfo& field, const ir::Object& before, const ir::Object& after,
             const Site& site);
  void Maps(const ir::Map& before, const ir::Map& after, Site site);

  bool AreSameAtom(const ir::Object& before, const ir::Object& after);
  [[nodiscard]] bool MayPair(const ir::Var& before, const ir::Var& after) const;
  bool Report(const Clash& clash);
  bool Report(const ir::Object* before, const ir::Object* after, const Site& site);
  /// Compares without reporting. True if anything differed.
  bool Quietly(FunctionRef<void()> compare);

  const Fingerprints& before_;
  const Fingerprints& after_;
  const Rules& rules_;
  std::unordered_map<const ir::Object*, Partner> partners_;
  std::unordered_set<const ir::Object*> taken_;
  Renames names_;
  std::vector<Clash> clashes_;
  /// Grows with each clash, reported or not, and each use of a variable whose type changed.
  uint64_t disturbances_ = 0;
  uint64_t steps_ = 0;
  /// Whether they differ, for shared nodes that took long.
  std::map<std::pair<const ir::Object*, const ir::Object*>, bool> known_;
  bool has_met_callee_ = false;
};

}  // namespace tvmscript::compare
