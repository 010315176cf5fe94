#include <algorithm>

#include "extract/blocks.h"
#include "extract/lines.h"
#include "tvmscript/base/align.h"

namespace tvmscript::extract {
namespace {

/// As the file would have them, with no separator at either end.
std::string Written(const Block& block, std::span<const std::string> lines) {
  std::string out;
  for (const std::string& line : lines) {
    if (&line != lines.data()) out += block.separator;
    const std::string whole = line.empty()
                                  ? block.margin.substr(0, block.margin.find_last_not_of(" \t") + 1)
                                  : block.margin + line;
    out += block.is_json ? Escaped(block, whole) : whole;
  }
  return out;
}

/// Puts `added` in the place of the lines from `first` up to `last`.
Edit Replace(const Block& block, size_t first, size_t last, std::span<const std::string> added) {
  const std::vector<Block::Line>& lines = block.lines;
  const uint32_t end = lines.back().in_file.end;
  if (first == lines.size()) return {{end, end}, block.separator + Written(block, added)};
  const uint32_t begin = lines[first].in_file.begin;
  if (first == last) return {{begin, begin}, Written(block, added) + block.separator};
  if (!added.empty()) return {{begin, lines[last - 1].in_file.end}, Written(block, added)};
  if (last < lines.size()) return {{begin, lines[last].in_file.begin}, ""};
  if (first > 0) return {{lines[first - 1].in_file.end, end}, ""};
  const std::string nothing;
  return {{begin, end}, Written(block, {&nothing, 1})};
}

/// Puts the commands of the `removed` lines back before their statements. False if one is lost.
bool RestoreMagics(std::span<const Block::Line> removed, std::span<std::string> added) {
  auto next = added.begin();
  for (const Block::Line& line : removed) {
    if (line.is_magic) return false;
    if (line.command.empty()) continue;
    while (next != added.end() && !next->ends_with(line.mark)) ++next;
    if (next == added.end()) return false;
    next->resize(next->size() - line.mark.size());
    next->insert(Indentation(*next), line.command);
    ++next;
  }
  return true;
}

bool IsCellMagic(const Block::Line& line) {
  return line.command.starts_with("%%") || (line.is_magic && line.text.starts_with("pass  # %%"));
}

/// Joins edits that touch, as those around an empty line do.
void Append(Edit edit, std::vector<Edit>& edits) {
  if (edits.empty() || edits.back().span.end != edit.span.begin)
    return edits.push_back(std::move(edit));
  edits.back().span.end = edit.span.end;
  edits.back().text += edit.text;
}

}  // namespace

std::string Block::Text() const {
  std::string text;
  for (const Line& line : lines) (text += line.text) += '\n';
  return text;
}

void Dedent(Block& block) {
  std::optional<std::string> common;
  for (const Block::Line& line : block.lines) {
    const std::string_view own = std::string_view(line.text).substr(0, Indentation(line.text));
    if (own.size() == line.text.size()) continue;
    if (!common) common = own;
    common->erase(std::mismatch(common->begin(), common->end(), own.begin(), own.end()).first,
                  common->end());
    if (common->empty()) return;
  }
  if (!common) return;
  block.margin += *common;
  for (Block::Line& line : block.lines) {
    line.place.column += std::min(common->size(), line.text.size());
    line.text.erase(0, common->size());
  }
}

bool Rewrite(const Block& block, size_t first, size_t last, std::string_view text,
             std::vector<Edit>& edits) {
  std::vector<std::string_view> before;
  for (size_t row = first; row < last; ++row) before.emplace_back(block.lines[row].text);
  std::vector<std::string_view> after;
  for (Lines each(text); !each.done(); each.Next()) after.push_back(each.line());
  std::vector<std::string> lines(after.begin(), after.end());

  size_t old_row = first;
  size_t new_row = 0;
  // Where the lines that differ start.
  size_t old_first = first;
  size_t new_first = 0;
  // The last mark stands for the end.
  for (const char mark : AlignLines(before, after) + ' ') {
    if (mark == ' ') {
      if (old_first < old_row || new_first < new_row) {
        const auto added = std::span(lines).subspan(new_first, new_row - new_first);
        if (!RestoreMagics(std::span(block.lines).subspan(old_first, old_row - old_first), added))
          return false;
        // It works only on a cell's first line.
        if (old_first == 0 && IsCellMagic(block.lines[0]) &&
            (old_row == 0 || !added[0].starts_with("%%")))
          return false;
        Append(Replace(block, old_first, old_row, added), edits);
      }
      old_first = old_row + 1;
      new_first = new_row + 1;
    }
    old_row += mark == '+' ? 0 : 1;
    new_row += mark == '-' ? 0 : 1;
  }
  return true;
}

}  // namespace tvmscript::extract
