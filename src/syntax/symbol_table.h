#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "syntax/token.h"
#include "tvmscript/syntax/node.h"

namespace tvmscript::syntax {

/// The distinct words of one file. One look-up tells a keyword from a name and numbers the name.
class SymbolTable {
 public:
  SymbolTable() { spellings_.reserve(kFirstCapacity / 2); }

  struct Word {
    /// The first eight bytes, which settle most comparisons.
    uint64_t head = 0;
    const char* text = nullptr;
    uint32_t size = 0;
    Symbol symbol = 0;
    /// `kName`, a keyword, or `kInvalid` if the word has a character that no name may have.
    TokenKind kind = TokenKind::kNothing;
  };

  /// `word` must outlive the table. `readable` bytes may be read from its start.
  const Word& Intern(std::string_view word, size_t readable) {
    const uint64_t head = Head(word, readable);
    const Word& slot = slots_[Probe(word, head)];
    return slot.size != 0 ? slot : Insert(word, head);
  }

  [[nodiscard]] std::optional<Symbol> Find(std::string_view word) const;
  [[nodiscard]] std::span<const std::string_view> spellings() const { return spellings_; }

 private:
  static constexpr size_t kHeadBytes = sizeof(uint64_t);
  static constexpr size_t kFirstCapacity = 128;

  static uint64_t Load(const char* bytes, size_t count = kHeadBytes) {
    uint64_t value = 0;
    std::memcpy(&value, bytes, count);
    return value;
  }

  static uint64_t Head(std::string_view word, size_t readable) {
    if (word.size() >= kHeadBytes) return Load(word.data());
    if (std::endian::native != std::endian::little || readable < kHeadBytes) {
      return Load(word.data(), word.size());
    }
    return Load(word.data()) & ((uint64_t{1} << (8 * word.size())) - 1);
  }

  static uint64_t Mix(uint64_t value) { return (value ^ value >> 32) * 0x9E3779B97F4A7C15; }

  /// The slot that holds `word`, or the empty one where it belongs.
  [[nodiscard]] size_t Probe(std::string_view word, uint64_t head) const {
    uint64_t hash = Mix(head);
    for (size_t end = word.size(); end > kHeadBytes; end -= kHeadBytes) {
      hash = Mix(hash ^ Load(&word[end - kHeadBytes]));
    }
    for (size_t index = hash >> shift_;; index = (index + 1) & (slots_.size() - 1)) {
      const Word& slot = slots_[index];
      if (slot.head == head && slot.size == word.size() &&
          (word.size() <= kHeadBytes || std::memcmp(slot.text, word.data(), word.size()) == 0)) {
        return index;
      }
      if (slot.size == 0) return index;
    }
  }

  const Word& Insert(std::string_view word, uint64_t head);
  void Grow();

  std::vector<Word> slots_ = std::vector<Word>(kFirstCapacity);
  /// Leaves the top bits of a hash that index `slots_`.
  int shift_ = 64 - std::countr_zero(kFirstCapacity);
  size_t used_ = 0;
  std::vector<std::string_view> spellings_;
};

/// The bytes at the start of `word` that Python takes for a name.
size_t NameLength(std::string_view word);

}  // namespace tvmscript::syntax
