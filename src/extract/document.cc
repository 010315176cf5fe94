#include "tvmscript/extract/document.h"

#include <algorithm>
#include <map>

#include "extract/blocks.h"
#include "extract/lines.h"
#include "extract/log_lines.h"
#include "tvmscript/base/edits.h"
#include "tvmscript/base/encoding.h"
#include "tvmscript/base/error.h"
#include "tvmscript/base/extension.h"
#include "tvmscript/base/words.h"
#include "tvmscript/extract/excerpt.h"
#include "tvmscript/syntax/search.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::extract {
namespace {

using Part = Document::Part;

bool AnyLine(const Block& block, bool (*test)(std::string_view code)) {
  return std::ranges::any_of(block.lines,
                             [&](const Block::Line& line) { return test(Trim(line.text)); });
}

bool ImportsDialect(std::string_view code) {
  return (code.starts_with("from ") || code.starts_with("import ")) &&
         (Has(code, "tvm.script") || Has(code, "tvmscript.script"));
}

/// Whether `...` stands for code, in a comment or anywhere but in a subscript.
bool HasElision(const syntax::Tree& tree) {
  const auto has_dots = [](std::string_view text) {
    return Has(text, "...") || Has(text, "\u2026");
  };
  if (!has_dots(tree.source().text())) return false;
  bool is_found = HasErrors(tree.diagnostics());
  for (const Span comment : tree.comments()) is_found |= has_dots(tree.source().Text(comment));
  Walk(tree.root(), [&](const syntax::Node& node) {
    is_found |= node.kind == syntax::Kind::kEllipsis;
    return node.kind != syntax::Kind::kSubscript;
  });
  return is_found;
}

/// Whether the text stops after a decorator or a header.
bool LacksBody(std::string_view text) {
  text = Trim(text, " \t\n");
  const std::string_view last = Unindented(text.substr(text.rfind('\n') + 1));
  return last.ends_with(':') || last.starts_with('@') || last.starts_with("def ") ||
         last.starts_with('#');
}

/// With no import to tell, TileLang's `T` would pass for TVM's.
void TurnOffTileLang(std::string_view text, std::vector<Block>& blocks) {
  const auto any = [&](bool (*test)(std::string_view code)) {
    return std::ranges::any_of(blocks, [&](const Block& block) { return AnyLine(block, test); });
  };
  const auto mentions = [](std::string_view words) {
    return Has(words, "tilelang") || Has(words, "TileLang");
  };
  const auto imports_tvm = [](std::string_view code) {
    return code.starts_with("import tvm") || code.starts_with("from tvm");
  };
  if (!mentions(text) || any(ImportsDialect) || (any(imports_tvm) && !any(mentions))) return;
  for (Block& block : blocks) {
    if (AnyLine(block, [](std::string_view code) { return Has(code, "T."); }))
      block.is_off = block.is_skipped = true;
  }
}

std::vector<Block> ReadBlocks(const Source& file) {
  const std::string& text = file.text();
  const bool is_notebook = NamesNotebook(file.name());
  // JSON is UTF-8 throughout, but the prose of a page need not be.
  if (const auto mistake =
          is_notebook || IsWideText(text) ? FindEncodingMistake(text) : std::nullopt)
    throw Error(codes::kSyntaxError, mistake->message, mistake->span);
  std::vector<Block> blocks = is_notebook ? ReadNotebook(text) : ReadMarkdown(text);
  for (Block& block : blocks) {
    Dedent(block);
    MaskMagics(block);
  }
  TurnOffTileLang(text, blocks);
  return blocks;
}

/// A block's text after its edits.
struct NewText {
  [[nodiscard]] std::string Joined() const {
    return std::string(before).append(changed).append(after);
  }

  std::string_view before;
  std::string changed;
  std::string_view after;
};
using NewTexts = std::map<const Block*, NewText>;

/// What edits to parts do to their blocks, and to the file.
struct Changes {
  /// False if they cannot be made.
  bool Add(const Part& part, std::span<const Edit> edits);
  bool Add(const Source& source, const Part::Member& member, Fix fix);

  NewTexts texts;
  std::vector<Edit> in_file;
};

bool Changes::Add(const Part& part, std::span<const Edit> edits) {
  while (!edits.empty()) {
    const Part::Member& member = part.MemberAt(edits.front().span.begin);
    const auto inside = [&](uint32_t offset) {
      return std::clamp(offset, member.span.begin, member.span.end);
    };
    std::vector<Edit> own;
    for (; !edits.empty() && &part.MemberAt(edits.front().span.begin) == &member;
         edits = edits.subspan(1)) {
      const auto& [span, text] = edits.front();
      // What is inserted between the blocks goes to the edge of one.
      if (!span.empty() && !member.span.Contains(span)) return false;
      own.push_back({{inside(span.begin), inside(span.end)}, text});
    }
    if (!Add(*part.source, member, {.edits = std::move(own)})) return false;
  }
  return true;
}

bool Changes::Add(const Source& source, const Part::Member& member, Fix fix) {
  // Only the lines that it touches, since a large block may have a fix on each of them.
  const uint32_t top = source.Locate(member.span.begin).row;
  const auto row_of = [&](uint32_t offset) {
    return source.Locate(std::min(offset, member.span.end - 1)).row;
  };
  std::ranges::stable_sort(fix.edits, {}, [](const Edit& edit) { return edit.span.begin; });
  const uint32_t first = row_of(fix.edits.front().span.begin);
  const uint32_t last = row_of(fix.edits.back().span.end);
  const Span lines{source.Line(first).begin, source.Line(last).end + 1};
  for (Edit& edit : fix.edits)
    edit.span = {edit.span.begin - lines.begin, edit.span.end - lines.begin};
  Edited edited = ApplyFixes(source.Text(lines), {&fix, 1});
  if (edited.fixes == 0 ||
      !Rewrite(*member.block, first - top, last + 1 - top, edited.text, in_file))
    return false;
  texts[member.block] = {source.Text({member.span.begin, lines.begin}), std::move(edited.text),
                         source.Text({lines.end, member.span.end})};
  return true;
}

/// The text of each block that is not empty.
std::vector<std::string> CodeOf(const std::vector<Block>& blocks, const NewTexts& changed) {
  std::vector<std::string> code;
  for (const Block& block : blocks) {
    const auto found = changed.find(&block);
    code.emplace_back(Trim(found != changed.end() ? found->second.Joined() : block.Text(), "\n"));
  }
  std::erase(code, "");
  return code;
}

}  // namespace

bool NamesNotebook(std::string_view name) { return HasExtension(name, ".ipynb"); }

bool NamesDocument(std::string_view name) {
  return NamesNotebook(name) || HasExtension(name, ".md") || HasExtension(name, ".markdown") ||
         HasExtension(name, ".qmd");
}

const Part::Member& Part::MemberAt(uint32_t offset) const {
  const auto after = std::ranges::upper_bound(
      members, offset, {}, [](const Member& member) { return member.span.begin; });
  return after == members.begin() ? *after : after[-1];
}

Document::Document(const Source& file) : file_(file), blocks_(ReadBlocks(file)) {
  const bool has_imports = std::ranges::any_of(blocks_, [](const Block& block) {
    return !block.is_skipped && !block.is_file && AnyLine(block, ImportsDialect);
  });
  std::vector<Part::Member> shared;
  parts_.emplace_back();
  for (const Block& block : blocks_) {
    const Source source(file.name(), block.Text());
    may_define_anything_ |= block.loads_names;
    if (block.is_skipped) {
      parts_.push_back(Join(Part::Kind::kSkipped, {{&block}}));
      left_out_ += source.text();
      continue;
    }
    const syntax::Tree tree = syntax::Parse(source);
    const bool is_broken = HasErrors(tree.diagnostics());
    const bool is_sketch =
        !block.is_run && (HasElision(tree) || (is_broken && LacksBody(source.text())));
    const bool is_printed = has_imports && !block.is_run && FindHeader(block.lines[0].text) == 0;
    may_define_anything_ |= is_sketch || (!block.is_run && !has_imports);
    const Part::Member member{&block, {}, is_sketch};
    if (is_broken || is_printed || block.is_file) {
      parts_.push_back(Join(is_broken ? Part::Kind::kBroken : Part::Kind::kOwn, {member}));
      left_out_ += source.text();
      continue;
    }
    shared.push_back(member);
    for (const Block::Line& line : block.lines) {
      if (line.is_magic ? Has(line.text, "=") : Has(line.command, "="))
        (left_out_ += line.text) += '\n';
    }
  }
  parts_.front() = Join(Part::Kind::kShared, std::move(shared));
}

Part Document::Join(Part::Kind kind, std::vector<Part::Member> members,
                    std::string_view prelude) const {
  ExcerptBuilder builder;
  if (!prelude.empty()) builder.Add(prelude, members.front().block->lines.front().place);
  for (Part::Member& member : members) {
    const Block& block = *member.block;
    if (block.is_format_off) builder.Add("# fmt: off", block.lines.front().place);
    member.span.begin = builder.size();
    for (const Block::Line& line : block.lines) builder.Add(line.text, line.place);
    member.span.end = builder.size();
    // No region reaches beyond its block.
    const Position last = block.lines.back().place;
    if (kind == Part::Kind::kShared)
      builder.Add("# fmt: on", {last.row + 1, last.column, last.cell});
  }
  return {kind, std::move(builder).Finish(file_.name()), std::move(members)};
}

bool Document::MayDefine(std::string_view name) const {
  return may_define_anything_ || (name.empty() ? !left_out_.empty() : HasWord(left_out_, name));
}

void Document::Declare(std::span<const std::string> names) {
  if (names.empty()) return;
  std::string prelude;
  for (const std::string& name : names) prelude += name + " = ";
  parts_.front() = Join(Part::Kind::kShared, parts_.front().members, prelude + "get_ipython()");
}

std::optional<std::vector<Edit>> Document::InFile(const Part& part, std::span<const Edit> edits) {
  Changes changes;
  if (!changes.Add(part, edits)) return std::nullopt;
  return std::move(changes.in_file);
}

std::optional<std::string> Document::Rewritten(std::span<const std::vector<Edit>> edits) const {
  Changes changes;
  for (size_t i = 0; i < parts_.size(); ++i) {
    if (!changes.Add(parts_[i], edits[i])) return std::nullopt;
  }
  for (const auto& [block, text] : changes.texts) {
    const Source code(file_.name(), text.Joined());
    if (HasErrors(syntax::Parse(code).diagnostics())) return std::nullopt;
  }
  std::ranges::stable_sort(changes.in_file, {}, [](const Edit& edit) { return edit.span.begin; });
  const Fix all{.edits = std::move(changes.in_file)};
  const Source changed(file_.name(), ApplyFixes(file_.text(), {&all, 1}).text);
  try {
    if (CodeOf(ReadBlocks(changed), {}) == CodeOf(blocks_, changes.texts)) return changed.text();
  } catch (const Error&) {
    // It is no notebook any more.
  }
  return std::nullopt;
}

}  // namespace tvmscript::extract
