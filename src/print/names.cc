#include "names.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace tvmscript::print {
namespace {

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
     "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
     "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
     "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"});

bool IsKeyword(std::string_view text) { return std::ranges::binary_search(kKeywords, text); }

bool IsWord(std::string_view text) {
  static const RE2 kWord("[A-Za-z_][A-Za-z0-9_]*", RE2::Latin1);
  return RE2::FullMatch(text, kWord);
}

/// Each byte that cannot stand in a name becomes `_`, and a name never starts with a digit.
std::string AsWord(std::string_view hint) {
  static const RE2 kForeign("[^A-Za-z0-9_]", RE2::Latin1);
  std::string word(hint);
  RE2::GlobalReplace(&word, kForeign, "_");
  return IsWord(word) ? word : "v" + word;
}

}  // namespace

bool IsIdentifier(std::string_view text) { return IsWord(text) && !IsKeyword(text); }

bool MayBeName(std::string_view text) {
  static const RE2 kName(R"([A-Za-z_\x80-\xFF][\w\x80-\xFF]*)", RE2::Latin1);
  return RE2::FullMatch(text, kName) && !IsKeyword(text);
}

Names::Name& Names::Lookup(std::string_view text) {
  if (const auto found = names_.find(text); found != names_.end()) return found->second;
  auto* bytes = static_cast<char*>(memory_.allocate(text.size() + 1, 1));
  const std::string_view stored(bytes, text.copy(bytes, text.size()));
  return names_.emplace(stored, Name{stored, IsKeyword(stored)}).first->second;
}

Names::Name& Names::Repaired(std::string_view hint) {
  Name& name = Lookup(hint);
  if (name.repaired == nullptr) name.repaired = IsWord(hint) ? &name : &Lookup(AsWord(hint));
  return *name.repaired;
}

std::string_view Names::Define(const ir::Object& node, std::string_view hint) {
  Release(node);
  Name& stem = Repaired(hint);
  Name* name = &stem;
  while (name->taken && !allows_clashes_) {
    const uint32_t suffix = stem.first_free_suffix++;
    name = &Lookup(std::string(stem.text) + '_' + std::to_string(suffix));
    name->stem = &stem;
    name->suffix = suffix;
  }
  name->taken = name->was_given = true;
  definitions_.emplace(&node, name);
  return name->text;
}

void Names::DefineAs(const ir::Object& node, std::string_view expression) {
  definitions_.insert_or_assign(&node, &Lookup(expression));
}

void Names::Release(const ir::Object& node) {
  const auto found = definitions_.find(&node);
  if (found == definitions_.end()) return;
  Name& name = *found->second;
  name.taken = false;
  if (name.stem != nullptr)
    name.stem->first_free_suffix = std::min(name.stem->first_free_suffix, name.suffix);
  definitions_.erase(found);
}

}  // namespace tvmscript::print
