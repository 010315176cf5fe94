// Finds where each dump of a log starts and ends.

#include "tvmscript/extract/log.h"

#include <utility>

#include "extract/lines.h"
#include "extract/log_lines.h"
#include "tvmscript/extract/excerpt.h"

namespace tvmscript::extract {
namespace {

using Piece = Log::Piece;

/// How many lines of other output may stand inside a dump, or between it and its banner.
constexpr uint32_t kLongestInterruption = 16;
constexpr size_t kLongestHeading = 80;
/// pytest shortens the arguments that it shows to 240 characters.
constexpr size_t kLongestShortened = 300;

/// The first line of a dump may have more before it than the others, as after `print("mod:", mod)`.
struct Start {
  size_t column = 0;
  Margin margin;
};

size_t FindOpening(std::string_view line) {
  const size_t at = FindPreamble(line);
  return at != kNowhere ? at : FindDecorator(line);
}

/// A traceback also lists hand-written definitions, but indented and without TVM's header.
std::optional<Start> FindStart(Lines lines, bool follows_banner) {
  constexpr int kLinesToNextOpening = 3;
  const std::string_view first = lines.visible();
  const size_t column = FindOpening(first);
  if (column == kNowhere) return std::nullopt;
  const bool is_table = first.ends_with('{');
  if (column == 0 || (follows_banner && first[column] == '@'))
    return Start{column, Margin(first.substr(0, column))};
  if (first[column] != '#' && first[column] != 'f' && !is_table && !follows_banner)
    return std::nullopt;
  for (int i = 0; i < kLinesToNextOpening && !lines.done(); ++i) {
    lines.Next();
    const size_t at =
        is_table ? lines.visible().find(R"(  \"root_index)") : FindOpening(lines.visible());
    if (at != kNowhere) return Start{column, Margin(lines.visible().substr(0, at))};
  }
  return std::nullopt;
}

/// Reads one dump, and leaves `lines` at the first line that is not of it.
class DumpReader {
 public:
  /// `is_item` for a dump in a list or a dict, whose last line goes on with the rest of that.
  DumpReader(Lines& lines, const Start& start, bool is_item)
      : lines_(lines), margin_(start.margin), is_item_(is_item) {
    const std::string_view first = lines_.visible().substr(start.column);
    TakeInPreamble(first, first);
  }

  /// Nothing if the header leads to no definition, unless the log ends before one could come.
  std::vector<Piece> Read() {
    while (!lines_.done()) {
      const std::optional<std::string_view> text = Unmargined(lines_);
      if (IsUnderline(text.value_or(lines_.visible()))) {
        lines_.Next();
      } else if (!(text && Take(*text)) && !SkipInterruption()) {
        break;
      }
    }
    if (part_ < Part::kHead && !lines_.done()) pieces_.clear();
    return std::move(pieces_);
  }

  /// After `Read`: whether the dump seems to go on, beyond output that could not be passed over.
  [[nodiscard]] bool IsInterrupted() const {
    if (part_ != Part::kBody || !blanks_.empty()) return false;
    for (Lines ahead = lines_; !ahead.done(); ahead.Next()) {
      if (StartsRest(ahead)) return true;
      const std::string_view text = Unmargined(ahead).value_or(ahead.visible());
      if (text.empty() || StartsOtherCode(text) || LooksLikeScript(text)) break;
    }
    return false;
  }

 private:
  enum class Part : uint8_t { kPreamble, kTable, kHead, kBody, kOver };

  [[nodiscard]] std::optional<std::string_view> Unmargined(const Lines& lines) const {
    const size_t width = margin_.WidthIn(lines.visible());
    if (width == kNowhere) return std::nullopt;
    return lines.visible().substr(width);
  }

  /// False if the line is not the dump's next.
  bool Take(std::string_view text) {
    const std::string_view code = Unindented(text);
    if (part_ == Part::kOver || IsRecord(text)) return false;
    if (code.empty()) {
      blanks_.push_back(PieceOf(text));
      lines_.Next();
      return true;
    }
    if (part_ == Part::kPreamble) return TakeInPreamble(text, code);
    if (part_ != Part::kTable) return TakeInDefinition(text, code);
    if (!text.starts_with(' ') && !text.starts_with('}')) return false;
    if (text.ends_with(R"("""))")) part_ = Part::kPreamble;
    return Add(text);
  }

  bool TakeInPreamble(std::string_view text, std::string_view code) {
    if (FindDecorator(text) == 0) {
      part_ = Part::kHead;
    } else if (FindPreamble(text) != 0 && !code.starts_with('#')) {
      return false;
    } else if (text.ends_with('{')) {
      part_ = Part::kTable;
    }
    return Add(text);
  }

  bool TakeInDefinition(std::string_view text, std::string_view code) {
    const size_t indentation = text.size() - code.size();
    if (indentation > 0) {
      if (!MayContinue(indentation, code)) return false;
      if (part_ == Part::kBody && indentation_ == 0) indentation_ = indentation;
      return AddOwnPart(text);
    }
    if (part_ == Part::kHead && (code.starts_with("def ") || code.starts_with("class "))) {
      part_ = Part::kBody;
    } else if (code.starts_with("# Metadata omitted")) {
      part_ = Part::kOver;
    } else if (!code.starts_with(')') && !code.starts_with("(... ")) {
      // The one closes a signature that black has broken. The other stands for lines left out.
      return false;
    }
    return part_ == Part::kOver ? AddOwnPart(text) : Add(text);
  }

  /// The next dump may start on this one's last line, and a list may end there.
  bool AddOwnPart(std::string_view text) {
    size_t end = FindHeader(text);
    if (end == Indentation(text)) return Add(text);
    if (is_item_ && (end != kNowhere || FindEndOfList(text) != kNowhere))
      end = std::min(end, FindEndOfItem(text));
    if (end == kNowhere) return Add(text);
    Append(PieceOf(text.substr(0, text.substr(0, end).find_last_not_of(", ") + 1)));
    part_ = Part::kOver;
    return true;
  }

  /// After an empty line TVM starts no function without its decorator, but a traceback does.
  [[nodiscard]] bool MayContinue(size_t indentation, std::string_view code) const {
    if (indentation < indentation_) return LooksLikeScript(code);
    return blanks_.empty() ||
           !(code.starts_with("def ") || (code.starts_with('@') && FindDecorator(code) != 0));
  }

  static bool StartsOtherCode(std::string_view text) {
    return IsFrame(text) || ReadBanner(text) || FindOpening(text) != kNowhere;
  }

  /// Whether statements of the body start here. No function ends in bindings such as `tile = 32`.
  [[nodiscard]] bool StartsRest(Lines ahead) const {
    for (uint32_t i = 0; i < kLongestInterruption && !ahead.done(); ++i, ahead.Next()) {
      const std::string_view text = Unmargined(ahead).value_or("");
      const std::string_view code = Unindented(text);
      if (Indentation(text) < std::max<size_t>(indentation_, 1) || !MayBeStatement(code)) break;
      if (!code.substr(FirstWord(code).size()).starts_with(" = ") || FindFragment(code))
        return true;
    }
    return false;
  }

  /// Passes over what another stream wrote in between, if the dump goes on after it.
  bool SkipInterruption() {
    if (part_ == Part::kOver) return false;
    Lines ahead = lines_;
    for (uint32_t i = 0; i < kLongestInterruption && !ahead.done(); ++i) {
      const std::string_view text = Unmargined(ahead).value_or(ahead.visible());
      // Or the head of a loop or a block that was printed by itself.
      const bool is_heading = text.ends_with(':');
      if (is_heading || StartsOtherCode(text)) return false;
      ahead.Next();
      const std::optional<std::string_view> next = Unmargined(ahead);
      if (part_ != Part::kBody) {
        if (next && !IsRecord(text)) return false;
        lines_ = ahead;
        return true;
      }
      if (!next || Trim(*next).empty() || Indentation(*next) < std::max<size_t>(indentation_, 1))
        continue;
      if (!StartsRest(ahead)) return false;
      SkipTo(ahead);
      return true;
    }
    return false;
  }

  /// A statement that has lost its indentation stays, to be reported.
  void SkipTo(const Lines& end) {
    while (lines_.row() < end.row()) {
      const std::optional<std::string_view> text = Unmargined(lines_);
      if (text && LooksLikeScript(*text)) Append(PieceOf(*text));
      lines_.Next();
    }
  }

  /// `text` lies in the present line.
  [[nodiscard]] Piece PieceOf(std::string_view text) const {
    const std::string_view before =
        lines_.visible().substr(0, text.data() - lines_.visible().data());
    const auto begin = static_cast<uint32_t>(lines_.offset() + before.size());
    const auto column = static_cast<uint32_t>(before.empty() ? 1 : utf8::Length(before) + 1);
    return {{begin, static_cast<uint32_t>(begin + text.size())}, {lines_.row(), column}};
  }

  bool Add(std::string_view text) {
    Append(PieceOf(text));
    lines_.Next();
    return true;
  }

  void Append(const Piece& line) {
    blanks_.push_back(line);
    for (const Piece& piece : blanks_) {
      Piece* last = pieces_.empty() ? nullptr : &pieces_.back();
      if (last != nullptr && last->span.end + 1 == piece.span.begin && last->place.column == 1) {
        last->span.end = piece.span.end;
        ++last->rows;
      } else {
        pieces_.push_back(piece);
      }
    }
    blanks_.clear();
  }

  Lines& lines_;
  Margin margin_;
  bool is_item_;
  Part part_ = Part::kPreamble;
  /// That of the body's first line, or 0.
  size_t indentation_ = 0;
  std::vector<Piece> pieces_;
  /// The empty lines since the last piece, which count only if the dump goes on.
  std::vector<Piece> blanks_;
};

/// What a user wrote above a dump or before it: `after tiling:` or `=== tiled ===`. May be empty.
std::string_view HeadingIn(std::string_view line, const Margin& margin) {
  if (const size_t width = margin.WidthIn(line); width != kNowhere) line.remove_prefix(width);
  if (line.ends_with(" = ") || Indentation(line) > 0) return "";
  line = Trim(line);
  const std::string_view heading = Trim(line, " \t:=-*#");
  const bool is_marked = heading.size() < line.size() && !line.ends_with(heading);
  return is_marked && heading.size() <= kLongestHeading ? heading : "";
}

bool IsShortenedByPytest(std::string_view lead, std::string_view dump) {
  return lead.ends_with(" = ") && dump.size() < kLongestShortened && Has(dump, "...");
}

}  // namespace

Log::Log(const Source& file) : file_(file), plain_(WithoutControls(file.text())) {
  // Its row is 0 while there is none.
  DumpLabel banner{.row = 0};
  std::string_view above;
  bool is_item = false;
  for (Lines lines(text()); !lines.done();) {
    const std::string_view line = lines.visible();
    const uint32_t row = lines.row();
    if (row - banner.row > kLongestInterruption) banner.row = 0;
    const std::optional<Start> start = FindStart(lines, banner.row != 0 && banner.row + 1 == row);
    if (!start) {
      if (std::optional<DumpLabel> found = ReadBanner(line)) {
        banner = std::move(*found);
        banner.row = row;
      }
      if (!Trim(line).empty() && !Has(line, "Access path: ")) above = line;
      lines.Next();
      continue;
    }
    const std::string_view lead = line.substr(0, start->column);
    const bool shares_line = !pieces_.empty() && pieces_.back().back().span.end > lines.offset();
    is_item = shares_line ? is_item : OpensBracket(lead);
    DumpReader reader(lines, *start, is_item);
    std::vector<Piece> pieces = reader.Read();
    if (pieces.empty()) continue;
    const uint32_t begin = pieces.front().span.begin;
    if (IsShortenedByPytest(lead, text().substr(begin, pieces.back().span.end - begin))) continue;

    std::string_view heading = is_item || shares_line ? "" : HeadingIn(lead, start->margin);
    if (heading.empty()) heading = HeadingIn(above, start->margin);
    DumpLabel label = banner.row != 0 ? banner : DumpLabel{0, std::string(heading)};
    label.index = labels_.size();
    label.row = row;
    labels_.push_back(std::move(label));
    pieces_.push_back(std::move(pieces));
    is_interrupted_.push_back(reader.IsInterrupted());
    banner.row = 0;
    above = {};
  }
}

std::unique_ptr<Source> Log::Excerpt(size_t index) const {
  ExcerptBuilder builder;
  for (const auto& [span, place, rows] : pieces_[index])
    builder.Add(text().substr(span.begin, span.end - span.begin), place, rows);
  return std::move(builder).Finish(file_.name());
}

Log::Ending Log::EndingOf(size_t index) const {
  if (is_interrupted_[index]) return Ending::kInterrupted;
  const std::string_view rest = text().substr(pieces_[index].back().span.end);
  if (Trim(rest).empty()) return Ending::kWithinLine;
  return rest.find_first_not_of(" \t\n") == kNowhere ? Ending::kWithLog : Ending::kBeforeMore;
}

std::vector<std::shared_ptr<const Source>> Log::Fragments(size_t first) const {
  std::vector<std::shared_ptr<const Source>> fragments;
  for (size_t next = first; next <= pieces_.size(); ++next) {
    const Piece last = next > 0 ? pieces_[next - 1].back() : Piece();
    const size_t end = next < pieces_.size() ? pieces_[next].front().span.begin : text().size();
    bool is_quoted = false;
    for (Lines lines(text().substr(last.span.end, end - last.span.end)); !lines.done();
         lines.Next()) {
      if (std::exchange(is_quoted, IsFrame(lines.line())) || !ShowsScript(lines.visible()))
        continue;
      // The first of these lines is the end of the dump's last.
      const uint32_t row = last.place.row + last.rows - 1 + lines.row() - 1;
      ExcerptBuilder builder;
      builder.Add(lines.visible(), {row, 1});
      fragments.push_back(std::move(builder).Finish(file_.name()));
      break;
    }
  }
  return fragments;
}

}  // namespace tvmscript::extract
