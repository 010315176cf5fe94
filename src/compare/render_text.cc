#include <fmt/core.h>

#include <algorithm>

#include "tvmscript/base/shown.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/base/words.h"
#include "tvmscript/compare/render.h"

namespace tvmscript::compare {
namespace {

/// Without `Detail::kFull`: the rows of a quotation, the bytes of a row, and those before a mark.
constexpr size_t kMostRows = 12;
constexpr size_t kMostBytes = 160;
constexpr size_t kLeadBytes = 60;
/// A statement with more pieces has been rewritten, and its two versions say it better.
constexpr size_t kMostPieces = 3;

struct Look {
  char sign;
  std::string_view plain;
  std::string_view marked;
};
constexpr Look kBefore{'-', "31", "1;7;31"};
constexpr Look kAfter{'+', "32", "1;7;32"};
constexpr Look kBoth{'=', "33", "33"};

std::string PlaceOf(const Entry::Version& version, const Quote& quote) {
  if (!quote.place) return version.file;
  const std::string cell = quote.place->cell != 0 ? fmt::format(":cell {}", quote.place->cell) : "";
  return fmt::format("{}{}:{}", version.file, cell, quote.place->row);
}

/// "a.py:8 -> b.py:15", or as much of it as is known.
std::string Places(const Entry& entry, const Quote& before, const Quote& after) {
  const std::string left = entry.change == Change::kAdded ? "" : PlaceOf(entry.before, before);
  const std::string right = entry.change == Change::kRemoved ? "" : PlaceOf(entry.after, after);
  return left.empty() || right.empty() ? left + right : left + " -> " + right;
}

std::string Title(const Entry& entry) {
  std::string title = fmt::format("{} {}", Name(entry.change), entry.noun);
  const std::string& before = entry.before.name;
  const std::string& after = entry.after.name;
  if (before.empty() || after.empty() || before == after) {
    const std::string& name = before.empty() ? after : before;
    return name.empty() ? title : fmt::format("{} `{}`", title, name);
  }
  return fmt::format("{} `{}` -> `{}`", title, before, after);
}

/// "2 functions changed, 1 function added; 7 differences"
std::string Summary(const Comparison& comparison) {
  std::string summary;
  for (const std::string_view noun : {"module", "function", "node"}) {
    for (const Change change :
         {Change::kChanged, Change::kAdded, Change::kRemoved, Change::kRenamed}) {
      const auto count = std::ranges::count_if(comparison, [&](const Entry& entry) {
        return entry.change == change && entry.noun == noun;
      });
      if (count == 0) continue;
      summary +=
          fmt::format("{}{} {}", summary.empty() ? "" : ", ", Counted(count, noun), Name(change));
    }
  }
  size_t differences = 0;
  for (const Entry& entry : comparison) differences += entry.differences.size();
  return differences == 0 ? summary : summary + "; " + Counted(differences, "difference");
}

class Renderer {
 public:
  explicit Renderer(const Style& style) : style_(style) {}

  std::string Take(const Comparison& comparison) && {
    for (const Entry& entry : comparison) Add(entry);
    text_ += Summary(comparison) + '\n';
    return std::move(text_);
  }

 private:
  void Add(const Entry& entry) {
    const bool is_brief = style_.detail == Detail::kBrief;
    text_ += Styled(Show(Title(entry)).text, "1", style_.colour);
    const std::string places = Places(entry, entry.before.quote, entry.after.quote);
    if (!places.empty() && (is_brief || entry.differences.empty()))
      text_ += fmt::format(" ({})", Show(places).text);
    if (is_brief && !entry.differences.empty())
      text_ += ": " + Counted(entry.differences.size(), "difference");
    if (entry.change == Change::kRenamed)
      text_ += ": nothing else differs; its calls are not listed";
    text_ += '\n';
    if (is_brief) return;
    Add(entry.before.quote, kBefore);
    Add(entry.after.quote, kAfter);
    for (const Difference& difference : entry.differences) Add(entry, difference);
    text_ += '\n';
  }

  void Add(const Entry& entry, const Difference& difference) {
    const std::string block =
        difference.block.empty() ? "" : fmt::format(" in block `{}`", difference.block);
    const auto heading = [&](const Quote& before, const Quote& after, const std::string& message) {
      const std::string places = Show(Places(entry, before, after)).text;
      text_ += fmt::format("  {}{}{}\n", Styled(places, "36", style_.colour),
                           places.empty() ? "" : ": ", Show(message + block).text);
    };
    const std::vector<Piece>& pieces = difference.pieces;
    if (pieces.empty()) {
      heading(difference.before, difference.after, difference.message);
    } else if (pieces.size() > kMostPieces && style_.detail != Detail::kFull) {
      heading(difference.before, difference.after,
              fmt::format("{} at {} places", difference.message, pieces.size()));
    } else {
      for (const Piece& piece : pieces) heading(piece.before, piece.after, piece.message);
    }
    if (difference.change == Change::kMoved && difference.before.text == difference.after.text)
      return Add(difference.after, kBoth);
    Add(difference.before, kBefore);
    Add(difference.after, kAfter);
  }

  void Add(const Quote& quote, const Look& look) {
    const std::string_view text = quote.text;
    const auto rows = static_cast<size_t>(std::ranges::count(text, '\n')) + 1;
    const bool is_cut = style_.detail != Detail::kFull && rows > kMostRows;
    size_t begin = 0;
    for (size_t row = 0; begin < text.size() && !(is_cut && row == kMostRows - 2); ++row) {
      const size_t end = std::min(text.find('\n', begin), text.size());
      AddRow(quote, begin, end, look);
      begin = end + 1;
    }
    if (is_cut) text_ += fmt::format("      ... and {} more lines\n", rows - (kMostRows - 2));
  }

  /// A long row is shown around its first mark.
  void AddRow(const Quote& quote, const size_t row_begin, const size_t row_end, const Look& look) {
    const std::string_view text = quote.text;
    auto mark = std::ranges::lower_bound(quote.marks, row_begin + 1, {}, &Span::end);
    size_t begin = row_begin;
    size_t end = row_end;
    if (style_.detail != Detail::kFull && end - begin > kMostBytes) {
      if (mark != quote.marks.end() && mark->begin < end && mark->end > begin + kMostBytes)
        begin = std::max(begin + kLeadBytes, size_t{mark->begin}) - kLeadBytes;
      end = std::min(end, begin + kMostBytes);
      while (begin > row_begin && utf8::IsContinuation(text[begin])) --begin;
      while (end < row_end && utf8::IsContinuation(text[end])) ++end;
    }
    const std::string lead = fmt::format("    {} {}", look.sign, begin > row_begin ? "..." : "");
    text_ += Styled(lead, look.plain, style_.colour);
    std::string carets(lead.size(), ' ');
    const auto add_until = [&](size_t stop, bool is_marked) {
      stop = std::clamp(stop, begin, end);
      const Shown shown = Show(text.substr(begin, stop - begin));
      text_ += Styled(shown.text, is_marked ? look.marked : look.plain, style_.colour);
      carets.append(shown.width, is_marked ? '^' : ' ');
      begin = stop;
    };
    for (; mark != quote.marks.end() && mark->begin < end; ++mark) {
      add_until(mark->begin, false);
      add_until(mark->end, true);
    }
    add_until(end, false);
    text_ += end < row_end ? "...\n" : "\n";
    carets.erase(carets.find_last_not_of(' ') + 1);
    if (!carets.empty() && !style_.colour) text_ += carets + '\n';
  }

  Style style_;
  std::string text_;
};

}  // namespace

std::string RenderText(const Comparison& comparison, const Style& style) {
  return comparison.empty() ? std::string() : Renderer(style).Take(comparison);
}

}  // namespace tvmscript::compare
