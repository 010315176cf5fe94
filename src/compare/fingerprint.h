#pragma once

#include <bitset>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "outline.h"

namespace tvmscript::compare {

/// What tells how alike two lines are, before any variables have been paired. It only guides the
/// alignment, so a collision cannot hide a difference.
struct Fingerprint {
  /// Lines of different families never pair.
  uint64_t family = 0;
  /// Lines of one family that always do, as two attributes with one key.
  bool is_unique = false;
  /// The kinds of its nodes, and the operators that it calls.
  uint64_t shape = 0;
  /// All but its variables and what is inferred.
  uint64_t content = 0;
  /// That, with what is inferred and the lines that define its variables.
  uint64_t origins = 0;
  /// How the variable that it defines is first used, or 0.
  uint64_t usage = 0;
  /// The name of that variable, of the buffer that it writes, or of the block; or 0.
  uint64_t name = 0;
  /// A bit for each kind of node and each constant in it.
  std::bitset<128> features;
  /// For a head: how many of the lines below it have partners.
  uint32_t anchors = 0;
  /// Not 0 for a line that the other side surely has too. It pairs only with an equal `twin`, so
  /// lines that trade places have moved, and have not each changed into the other.
  uint64_t twin = 0;
};

class Fingerprints {
 public:
  explicit Fingerprints(const Outline& outline);

  /// Sets `twin` on both sides.
  static void FindTwins(Fingerprints& before, Fingerprints& after);

  [[nodiscard]] Fingerprint Of(const Line& line) const;
  /// Whether any line defines the variable.
  [[nodiscard]] bool IsBound(const ir::Object& var) const;

 private:
  struct Digest {
    uint64_t shape = 0;
    uint64_t content = 0;
    uint64_t origins = 0;
    std::bitset<128> features;
    void Add(const Digest& part, bool is_inferred = false);
  };
  struct Variable {
    bool is_bound = false;
    uint64_t origin = 0;
    uint64_t usage = 0;
  };
  /// Where a node stands.
  struct Slot {
    uint64_t hash = 0;
    bool defines = false;
    bool skips_bodies = false;
  };

  void Add(const Line& line);
  Digest OfNode(const ir::Object* node, Slot slot);
  Digest OfVar(const ir::Object& var, Slot slot);
  Digest OfFields(const ir::Object& node, Slot slot);

  std::unordered_map<const Line*, Fingerprint> lines_;
  std::unordered_map<const ir::Object*, Variable> variables_;
  std::unordered_map<const ir::Object*, Digest> shared_;
  /// Those that the current line defines, and those that it is the first to use.
  std::vector<Variable*> defined_;
  std::vector<Variable*> first_used_;
};

}  // namespace tvmscript::compare
