#include "line_edits.h"

#include "tvmscript/base/align.h"
#include "tvmscript/syntax/lines.h"

namespace tvmscript::server {
namespace {

/// With their ends.
std::vector<std::string_view> SplitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size()))
    lines.push_back(text.substr(0, syntax::NextLine(text, 0)));
  return lines;
}

}  // namespace

std::vector<Edit> LineEdits(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> old_lines = SplitLines(before);
  const std::vector<std::string_view> new_lines = SplitLines(after);
  auto old_line = old_lines.begin();
  auto new_line = new_lines.begin();
  std::vector<Edit> edits;
  uint32_t offset = 0;
  for (const char mark : AlignLines(old_lines, new_lines)) {
    if (mark != ' ' && (edits.empty() || edits.back().span.end != offset))
      edits.push_back({{offset, offset}, ""});
    if (mark != '+') offset += old_line++->size();
    if (mark == '-') edits.back().span.end = offset;
    if (mark == '+') edits.back().text += *new_line;
    if (mark != '-') ++new_line;
  }
  return edits;
}

}  // namespace tvmscript::server
