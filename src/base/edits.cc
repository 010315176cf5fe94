#include "tvmscript/base/edits.h"

#include <algorithm>
#include <map>

namespace tvmscript {
namespace {

/// By where they begin. They are apart, so that is also by where they end.
using Accepted = std::multimap<uint32_t, const Edit*>;

/// That of the line at `offset`, or for a last line without one, that of the line before.
std::string_view LineEnd(std::string_view text, size_t offset) {
  size_t at = text.find_first_of("\r\n", offset);
  if (at == std::string_view::npos) at = text.find_last_of("\r\n");
  if (at == std::string_view::npos) return "\n";
  if (text[at] == '\n' && at > 0 && text[at - 1] == '\r') --at;
  return text.substr(at, text.substr(at).starts_with("\r\n") ? 2 : 1);
}

bool IsInOrder(const Fix& fix, size_t size) {
  uint32_t end = 0;
  for (const Edit& edit : fix.edits) {
    if (edit.span.begin < end || edit.span.end < edit.span.begin) return false;
    end = edit.span.end;
  }
  return !fix.edits.empty() && end <= size;
}

bool Holds(const Accepted& accepted, const Edit& edit) {
  const auto [first, last] = accepted.equal_range(edit.span.begin);
  return std::any_of(first, last, [&](const auto& entry) { return *entry.second == edit; });
}

bool Conflicts(const Accepted& accepted, const Edit& edit) {
  const auto after = accepted.upper_bound(edit.span.end);
  return after != accepted.begin() && std::prev(after)->second->span.end >= edit.span.begin &&
         !Holds(accepted, edit);
}

}  // namespace

std::string Replacement(std::string_view text, const Edit& edit) {
  if (edit.text.find('\n') == std::string::npos) return edit.text;
  const std::string_view line_end = LineEnd(text, edit.span.begin);
  if (line_end == "\n") return edit.text;
  std::string replacement;
  char previous = 0;
  for (const char& c : edit.text) {
    // Text that was copied from the file has its line ends already.
    replacement += c == '\n' && previous != '\r' ? line_end : std::string_view(&c, 1);
    previous = c;
  }
  return replacement;
}

Edited ApplyFixes(std::string_view text, std::span<const Fix> fixes) {
  Edited edited;
  Accepted accepted;
  const auto conflicts = [&](const Edit& edit) { return Conflicts(accepted, edit); };
  for (const Fix& fix : fixes) {
    if (!IsInOrder(fix, text.size()) || std::ranges::any_of(fix.edits, conflicts)) continue;
    ++edited.fixes;
    for (const Edit& edit : fix.edits) {
      if (!Holds(accepted, edit)) accepted.emplace(edit.span.begin, &edit);
    }
  }

  size_t size = text.size();
  for (const auto& [begin, edit] : accepted) size += edit->text.size() - (edit->span.end - begin);
  edited.text.reserve(size);
  uint32_t copied = 0;
  for (const auto& [begin, edit] : accepted) {
    edited.text += text.substr(copied, begin - copied);
    edited.text += Replacement(text, *edit);
    copied = edit->span.end;
  }
  edited.text += text.substr(copied);
  return edited;
}

}  // namespace tvmscript
