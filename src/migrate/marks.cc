#include "marks.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace tvmscript::migrate {
namespace {

using dialect::Version;
using dialect::Versions;

constexpr std::string_view kPrefix = "# tvmscript-migrate: written for ";
constexpr std::string_view kSpace = " \t\f";

uint32_t Skip(std::string_view text, uint32_t offset, std::string_view characters) {
  return static_cast<uint32_t>(std::min(text.find_first_not_of(characters, offset), text.size()));
}

/// That of the line of `offset`, after any byte order mark.
Span Indentation(std::string_view text, uint32_t offset) {
  auto start = static_cast<uint32_t>(text.substr(0, offset).find_last_of("\r\n") + 1);
  if (start == 0 && text.starts_with("\xEF\xBB\xBF")) start = 3;
  return {start, Skip(text, start, kSpace)};
}

std::optional<Versions> ReadMark(std::string_view comment) {
  if (!comment.starts_with(kPrefix)) return std::nullopt;
  comment = comment.substr(0, comment.find_last_not_of(kSpace) + 1);
  constexpr int kLast = static_cast<int>(dialect::kNewest);
  for (int first = static_cast<int>(dialect::kOldest); first <= kLast; ++first) {
    for (int last = first; last <= kLast; ++last) {
      const Versions versions{static_cast<Version>(first), static_cast<Version>(last)};
      if (comment == MarkText(versions)) return versions;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Mark> FindMarks(const syntax::Tree& tree) {
  const std::string_view text = tree.source().text();
  std::vector<Mark> marks;
  for (const Span comment : tree.comments()) {
    const uint32_t next = Skip(text, comment.end, " \t\f\r\n");
    if (!marks.empty() && marks.back().code == comment.begin) marks.back().code = next;
    const std::optional<Versions> versions = ReadMark(tree.source().Text(comment));
    if (!versions || next == text.size()) continue;
    const Span indentation = Indentation(text, comment.begin);
    const uint32_t end = comment.end + (text.substr(comment.end).starts_with("\r\n") ? 2 : 1);
    if (indentation.end == comment.begin)
      marks.push_back({*versions, comment, {indentation.begin, end}, next});
  }
  return marks;
}

std::string MarkText(Versions versions) {
  return versions.first == versions.last
             ? fmt::format("{}{}", kPrefix, Name(versions.first))
             : fmt::format("{}{} to {}", kPrefix, Name(versions.first), Name(versions.last));
}

Change InsertMark(std::string_view text, uint32_t offset, Versions versions) {
  const auto [begin, end] = Indentation(text, offset);
  return {{begin, begin}, {text.substr(begin, end - begin), MarkText(versions), "\n"}};
}

}  // namespace tvmscript::migrate
