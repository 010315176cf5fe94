// As much of CommonMark's block structure as it takes to find the fences, with MyST's directives
// and MkDocs's admonitions as two more containers.

#include <algorithm>
#include <array>
#include <cctype>

#include "extract/blocks.h"
#include "extract/lines.h"
#include "extract/log_lines.h"
#include "extract/markdown_line.h"
#include "tvmscript/base/limits.h"

namespace tvmscript::extract {
namespace {

constexpr auto kPython = std::to_array<std::string_view>(
    {"python", "python3", "py", "py3", "ipython", "ipython3", "pycon"});
/// The fences in which people paste what they have run, and what it printed.
constexpr auto kPlain =
    std::to_array<std::string_view>({"", "text", "txt", "plaintext", "console"});
constexpr auto kCodeDirectives =
    std::to_array<std::string_view>({"code-cell", "code-block", "code", "sourcecode"});

bool NamesPython(std::string_view info) {
  std::string word(info.substr(0, info.find_first_of(" \t{},:=")));
  for (char& c : word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return std::ranges::count(kPython, word) > 0;
}

/// What a fence holds, by what follows its marks.
struct Content {
  bool is_python = false;
  bool is_run = false;
  /// Whether MyST's options may come before the code.
  bool has_options = false;
  /// A directive such as `{note}`.
  bool is_markdown = false;
  bool is_plain = false;
};

Content ContentOf(std::string_view info) {
  if (!info.starts_with('{'))
    return {.is_python = NamesPython(info), .is_plain = std::ranges::count(kPlain, info) > 0};
  // Pandoc's attributes, `{.python .input}`, and Quarto's `{python}`.
  const std::string_view inner = Unindented(info.substr(1));
  if (inner.starts_with('.')) return {NamesPython(inner.substr(1)), Has(inner, " .input")};
  if (NamesPython(inner)) return {.is_python = true, .is_run = true};
  const size_t close = std::min(inner.find('}'), inner.size());
  const std::string_view name = inner.substr(0, close);
  if (std::ranges::count(kCodeDirectives, name) == 0) return {.is_markdown = true};
  const std::string_view language = Trim(inner.substr(close), "} \t");
  const bool is_cell = name == "code-cell";
  return {NamesPython(language) || (is_cell && language.empty()), is_cell, /*has_options=*/true};
}

bool IsDecorator(const Block::Line& line) { return FindDecorator(Unindented(line.text)) == 0; }

/// `:tags: [...]` lines, or YAML between two `---`.
void DropOptions(std::vector<Block::Line>& lines) {
  auto code = lines.begin();
  if (code != lines.end() && code->text.starts_with("---")) {
    code = std::find_if(code + 1, lines.end(),
                        [](const auto& line) { return line.text.starts_with("---"); });
    code += code != lines.end() ? 1 : 0;
  }
  while (code != lines.end() && Unindented(code->text).starts_with(':')) ++code;
  lines.erase(lines.begin(), code);
}

/// What must stand before a line for it to be in the fence that `lead` leads to.
std::string MarginFor(std::string_view lead) {
  std::string margin;
  for (size_t i = 0; i < lead.size(); ++i) {
    margin += lead[i] == '>' || lead[i] == '\t' ? lead[i] : ' ';
    if (lead[i] == '>' && Indentation(lead.substr(i + 1)) == 0) margin += ' ';
  }
  return margin;
}

/// What ends the HTML that starts here and may hold empty lines; or empty.
std::string_view CloserOfHtml(std::string_view text) {
  constexpr std::array<std::string_view, 4> kClosers{"</pre>", "</script>", "</style>",
                                                     "</textarea>"};
  if (text.starts_with("<!--")) return "-->";
  const auto closes = [&](std::string_view closer) {
    return FirstWord(closer.substr(2)) == FirstWord(text.substr(1));
  };
  const auto* found =
      text.starts_with('<') ? std::ranges::find_if(kClosers, closes) : kClosers.end();
  return found != kClosers.end() ? *found : "";
}

class Scanner {
 public:
  std::vector<Block> Read(std::string_view text) && {
    for (Lines lines(text); !lines.done(); lines.Next()) Read(lines);
    EndLeaf();
    return std::move(blocks_);
  }

 private:
  /// A block quote, a list item, an admonition or a directive.
  struct Container {
    bool is_quote = false;
    /// The indentation of its lines.
    size_t width = 0;
    /// An item that starts with an empty line ends at a second one.
    bool is_empty = false;
    std::optional<Fence> fence;
  };
  struct Code {
    Fence fence;
    size_t indentation = 0;
    Content content;
    Block block;
  };

  void Read(const Lines& lines) {
    MarkdownLine line(lines.line());
    size_t kept = 0;
    for (; kept < containers_.size() && Continues(containers_[kept], line); ++kept) {
      if (!containers_[kept].fence || !containers_[kept].fence->IsClosedBy(line)) continue;
      containers_.resize(kept);
      return EndLeaf();
    }
    if (kept == containers_.size() && code_) return ReadCode(line, lines);
    if (kept == containers_.size() && !html_closer_.empty()) {
      if (Has(line.rest(), html_closer_)) EndLeaf();
      return;
    }
    ReadText(line, kept);
  }

  static bool Continues(Container& container, MarkdownLine& line) {
    if (container.is_quote) return line.TakeQuote();
    if (line.text().empty() ? container.is_empty : line.indentation() < container.width)
      return false;
    container.is_empty = false;
    line.Unindent(container.width);
    return true;
  }

  /// A line outside any fence, which continues the first `kept` containers.
  void ReadText(MarkdownLine line, size_t kept) {
    bool is_in_paragraph = is_in_paragraph_ && kept == containers_.size();
    const auto close_rest = [&] {
      containers_.resize(kept);
      EndLeaf();
      is_in_paragraph = false;
    };
    while (kept < limits::kNesting) {
      const bool is_quote = line.TakeQuote();
      const std::optional<size_t> width = is_quote ? 0 : line.TakeItem(is_in_paragraph);
      if (!width) break;
      close_rest();
      containers_.push_back({is_quote, *width, line.text().empty(), std::nullopt});
      ++kept;
    }
    const std::string_view text = line.text();
    const bool is_indented = line.indentation() >= kCodeIndentation;
    const std::optional<Fence> fence = Fence::OpenedBy(line);
    const std::string_view closer = is_indented ? "" : CloserOfHtml(text);
    const bool is_admonition =
        !is_indented &&
        (text.starts_with("!!! ") || text.starts_with("???") || text.starts_with("=== \""));
    const bool is_prose = !text.empty() && !fence && closer.empty() && !is_admonition &&
                          (is_indented || !IsHeadingOrRule(text, is_in_paragraph));
    // Prose continues a paragraph even without the marks of its containers.
    if (is_prose && is_in_paragraph_) return;
    close_rest();
    is_in_paragraph_ = is_prose && !is_indented;
    if (fence) Open(*fence, line);
    if (is_admonition) containers_.push_back({.width = line.indentation() + kCodeIndentation});
    if (!closer.empty()) ReadHtml(text, closer);
  }

  void ReadHtml(std::string_view text, std::string_view closer) {
    if (!Has(text, closer)) html_closer_ = closer;
    std::string comment(text);
    std::erase_if(comment, [](char c) { return c == ' ' || c == '\t'; });
    if (comment == "<!--fmt:off-->" || comment == "<!--fmt:on-->")
      is_format_off_ = Has(comment, "off");
    if (comment == "<!--tvmscript:off-->" || comment == "<!--tvmscript:on-->")
      is_off_ = Has(comment, "off");
  }

  void Open(const Fence& fence, MarkdownLine line) {
    const Content content = ContentOf(fence.info);
    if (content.is_markdown) return containers_.push_back({.fence = fence});
    const size_t indentation = line.indentation();
    line.Unindent(indentation);
    code_ = {fence,
             indentation,
             content,
             {.margin = MarginFor(line.taken()),
              .is_run = content.is_run,
              .is_format_off = is_format_off_,
              .is_off = is_off_,
              .is_skipped = is_off_ || content.is_plain}};
  }

  void ReadCode(MarkdownLine line, const Lines& lines) {
    if (code_->fence.IsClosedBy(line)) return EndLeaf();
    if (!code_->content.is_python && !code_->content.is_plain) return;
    line.Unindent(code_->indentation);
    const auto column = static_cast<uint32_t>(line.taken().size() + 1);
    const auto end = static_cast<uint32_t>(lines.offset() + lines.line().size());
    code_->block.lines.push_back(
        {std::string(line.rest()), {lines.row(), column}, {lines.offset(), end}});
  }

  /// Ends the paragraph, the HTML or the code.
  void EndLeaf() {
    if (code_ && code_->content.has_options) DropOptions(code_->block.lines);
    if (code_ && code_->content.is_plain && std::ranges::none_of(code_->block.lines, IsDecorator))
      code_.reset();
    if (code_ && !code_->block.lines.empty()) blocks_.push_back(std::move(code_->block));
    code_.reset();
    html_closer_ = {};
    is_in_paragraph_ = false;
  }

  std::vector<Container> containers_;
  std::optional<Code> code_;
  std::string_view html_closer_;
  bool is_in_paragraph_ = false;
  bool is_format_off_ = false;
  bool is_off_ = false;
  std::vector<Block> blocks_;
};

}  // namespace

std::vector<Block> ReadMarkdown(std::string_view text) { return Scanner().Read(text); }

}  // namespace tvmscript::extract
