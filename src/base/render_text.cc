#include <fmt/core.h>

#include <algorithm>

#include "tvmscript/base/render.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/base/source.h"
#include "tvmscript/base/utf8.h"

namespace tvmscript {
namespace {

/// The bytes of a long line that an excerpt shows, and how many of them precede the range.
constexpr uint32_t kWindowBytes = 120;
constexpr uint32_t kLeadBytes = 40;

constexpr std::string_view kBold = "1";
constexpr std::string_view kBlue = "1;34";
constexpr std::string_view kGreen = "1;32";

std::string_view ColourOf(Severity severity) {
  if (severity == Severity::kError) return "1;31";
  return severity == Severity::kWarning ? "1;33" : "1;36";
}

/// The part of `line` to show for a range that starts at `focus`, cut between characters.
Span Window(const Source& source, Span line, uint32_t focus) {
  if (line.end - line.begin <= kWindowBytes) return line;
  Span window{focus - std::min(focus - line.begin, kLeadBytes), 0};
  window.end = std::min(line.end, window.begin + kWindowBytes);
  while (window.begin < focus && utf8::IsContinuation(source.text()[window.begin])) ++window.begin;
  while (window.end > focus && utf8::IsContinuation(source.text()[window.end])) --window.end;
  return window;
}

class TextRenderer {
 public:
  explicit TextRenderer(bool colour) : colour_(colour) {}

  void AddHeading(const Diagnostic& diagnostic) {
    const std::string title =
        fmt::format("{}[{}]", Name(diagnostic.severity), diagnostic.code.name());
    Heading(diagnostic.source, diagnostic.span, Styled(title, ColourOf(diagnostic.severity)),
            diagnostic.message);
  }

  void Add(const Diagnostic& diagnostic) {
    AddHeading(diagnostic);
    Excerpt(diagnostic.source, diagnostic.span, '^', ColourOf(diagnostic.severity));
    for (const Label& label : diagnostic.related) {
      Heading(label.source, label.span, Styled("note:", kBlue), label.message);
      Excerpt(label.source, label.span, '-', kBlue);
    }
    if (!diagnostic.fix.edits.empty())
      Heading(nullptr, {}, Styled("fix:", kGreen), diagnostic.fix.message);
    text_ += '\n';
  }

  std::string Take() { return std::move(text_); }

 private:
  [[nodiscard]] std::string Styled(std::string_view text, std::string_view style) const {
    return tvmscript::Styled(text, style, colour_);
  }

  void Heading(const Source* source, Span span, std::string_view title, std::string_view message) {
    if (source != nullptr) {
      text_ += Styled(Show(source->name()).text, kBold);
      if (span != Span{}) {
        const Position start = source->Place(span.begin);
        if (start.cell != 0) text_ += fmt::format(":cell {}", start.cell);
        text_ += fmt::format(":{}:{}", start.row, start.column);
      }
      text_ += ": ";
    }
    text_ += fmt::format("{} {}\n", title, Show(message).text);
  }

  /// The first line of `span`, with marks under the part that it covers.
  void Excerpt(const Source* source, Span span, char mark, std::string_view style) {
    if (source == nullptr || span == Span{}) return;
    const uint32_t row = source->Locate(span.begin).row;
    const Span line = source->Line(row);
    const uint32_t begin = std::clamp(span.begin, line.begin, line.end);
    const Span window = Window(*source, line, begin);
    const uint32_t end = std::clamp(span.end, begin, window.end);

    const std::string_view cut_before = window.begin > line.begin ? "..." : "";
    const std::string_view cut_after = window.end < line.end ? "..." : "";
    const size_t lead = cut_before.size() + Show(source->Text({window.begin, begin})).width;
    const std::string marks(std::max(Show(source->Text({begin, end})).width, size_t{1}), mark);
    const std::string number = std::to_string(source->InFile({row, 1}).row);
    const std::string gutter = Styled(std::string(number.size(), ' ') + " |", kBlue);
    text_ += fmt::format("{}\n{} {}{}{}\n", gutter, Styled(number + " |", kBlue), cut_before,
                         Show(source->Text(window)).text, cut_after);
    text_ += fmt::format("{} {}{}\n", gutter, std::string(lead, ' '), Styled(marks, style));
  }

  bool colour_;
  std::string text_;
};

}  // namespace

std::string RenderText(const Diagnostics& diagnostics, bool colour) {
  TextRenderer renderer(colour);
  for (const Diagnostic& diagnostic : diagnostics) renderer.Add(diagnostic);
  return renderer.Take();
}

std::string RenderConcise(const Diagnostics& diagnostics, bool colour) {
  TextRenderer renderer(colour);
  for (const Diagnostic& diagnostic : diagnostics) renderer.AddHeading(diagnostic);
  return renderer.Take();
}

}  // namespace tvmscript
