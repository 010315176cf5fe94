#include "syntax/symbol_table.h"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "tvmscript/syntax/characters.h"
#include "tvmscript/syntax/name.h"

namespace tvmscript::syntax {

size_t NameLength(std::string_view word) {
  if (std::ranges::all_of(word, [](char c) { return IsAscii(c); })) return word.size();
  // ID_Start, then ID_Continue.
  static const RE2 kName(R"([_\pL\p{Nl}\x{2118}\x{212E}])"
                         R"([\pL\p{Nl}\x{2118}\x{212E}\p{Mn}\p{Mc}\p{Nd}\p{Pc}\x{B7}\x{387}]*)");
  re2::StringPiece rest(word.data(), word.size());
  RE2::Consume(&rest, kName);
  return word.size() - rest.size();
}

bool IsName(std::string_view text) {
  return !text.empty() && !IsDigit(text.front()) && std::ranges::all_of(text, IsWordByte) &&
         NameLength(text) == text.size() && KeywordOrName(text) == TokenKind::kName;
}

std::optional<Symbol> SymbolTable::Find(std::string_view word) const {
  if (word.empty()) return std::nullopt;
  const Word& slot = slots_[Probe(word, Head(word, word.size()))];
  if (slot.kind != TokenKind::kName) return std::nullopt;
  return slot.symbol;
}

const SymbolTable::Word& SymbolTable::Insert(std::string_view word, uint64_t head) {
  if (++used_ * 2 > slots_.size()) Grow();
  Word& slot = slots_[Probe(word, head)];
  const bool is_short_ascii = word.size() <= kHeadBytes && (head & 0x8080808080808080) == 0;
  const bool is_valid = is_short_ascii || NameLength(word) == word.size();
  slot = {head, word.data(), static_cast<uint32_t>(word.size()),
          static_cast<Symbol>(spellings_.size()),
          is_valid ? KeywordOrName(word) : TokenKind::kInvalid};
  if (slot.kind == TokenKind::kName) spellings_.push_back(word);
  return slot;
}

void SymbolTable::Grow() {
  const std::vector<Word> old = std::exchange(slots_, std::vector<Word>(slots_.size() * 2));
  --shift_;
  for (const Word& word : old) {
    if (word.size != 0) slots_[Probe({word.text, word.size}, word.head)] = word;
  }
}

}  // namespace tvmscript::syntax
