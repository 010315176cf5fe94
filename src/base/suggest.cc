#include "tvmscript/base/suggest.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <numeric>
#include <vector>

namespace tvmscript {
namespace {

/// Comparing costs the product of two lengths, and nobody types a longer name.
constexpr size_t kLongestName = 256;

bool SameLetter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

/// A bit for each letter, whatever its case. Other characters share bits with letters.
uint32_t LettersOf(std::string_view word) {
  constexpr unsigned kBits = 32;
  uint32_t letters = 0;
  for (const unsigned char letter : word) letters |= 1U << (letter % kBits);
  return letters;
}

/// Insertions, deletions, replacements and swaps of neighbours, without regard to case.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  for (size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = SameLetter(a[i - 1], b[j - 1]) ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string_view Nearest(std::string_view name, std::span<const std::string_view> candidates,
                         size_t most_edits) {
  if (name.size() > kLongestName) return "";
  std::string_view nearest;
  size_t too_far = most_edits + 1;
  const uint32_t letters = LettersOf(name);
  for (const std::string_view candidate : candidates) {
    const auto [shorter, longer] = std::minmax({name.size(), candidate.size()});
    if (longer - shorter >= too_far || candidate == name) continue;
    // An edit changes the set of letters by at most two.
    if (static_cast<size_t>(std::popcount(letters ^ LettersOf(candidate))) >= 2 * too_far) continue;
    const size_t distance = EditDistance(name, candidate);
    if (distance < too_far) {
      too_far = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string DidYouMean(std::string_view name, std::span<const std::string_view> candidates,
                       std::string_view prefix) {
  const std::string_view nearest = Nearest(name, candidates, name.size() / 3);
  return nearest.empty() ? "" : fmt::format("; did you mean `{}{}`?", prefix, nearest);
}

}  // namespace tvmscript
