#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fingerprint.h"

namespace tvmscript::compare {

/// A position on each side.
struct Pair {
  uint32_t before = 0;
  uint32_t after = 0;
  friend bool operator==(Pair, Pair) = default;
};

/// The lines that are versions of each other, in order on both sides. The time is linear.
std::vector<Pair> AlignLines(std::span<const Fingerprint> before,
                             std::span<const Fingerprint> after);

/// The same for two outlines. Plain statements pair first, and then the heads around them.
std::vector<Pair> AlignUnits(const Outline& before, const Fingerprints& before_prints,
                             const Outline& after, const Fingerprints& after_prints);

}  // namespace tvmscript::compare
