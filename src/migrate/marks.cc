#include "marks.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "tvmscript/syntax/lines.h"

namespace tvmscript::migrate {
namespace {

using dialect::Version;
using dialect::Versions;

constexpr std::string_view kPrefix = "# tvmscript-migrate: written for ";

std::optional<Versions> ReadMark(std::string_view comment) {
  if (!comment.starts_with(kPrefix)) return std::nullopt;
  comment = comment.substr(0, syntax::BlanksBefore(comment, comment.size()));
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
    const std::optional<Versions> versions = ReadMark(tree.source().Text(comment));
    if (!versions || !syntax::StartsLine(text, comment.begin)) continue;
    const Span line{syntax::LineStart(text, comment.begin), syntax::NextLine(text, comment.end)};
    const uint32_t code = syntax::TokenAfter(text, comment.end);
    if (code < text.size()) marks.push_back({*versions, comment, line, code});
  }
  return marks;
}

std::string MarkText(Versions versions) {
  return versions.first == versions.last
             ? fmt::format("{}{}", kPrefix, Name(versions.first))
             : fmt::format("{}{} to {}", kPrefix, Name(versions.first), Name(versions.last));
}

Change InsertMark(std::string_view text, uint32_t offset, Versions versions) {
  const uint32_t begin = syntax::LineStart(text, offset);
  const uint32_t end = syntax::SkipBlanks(text, begin);
  return {{begin, begin}, {text.substr(begin, end - begin), MarkText(versions), "\n"}};
}

}  // namespace tvmscript::migrate
