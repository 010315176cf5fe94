#include "import_edits.h"

#include <algorithm>
#include <span>

#include "tvmscript/syntax/lines.h"

namespace tvmscript::migrate::host {
namespace {

using syntax::BlanksBefore;
using syntax::EndsLine;
using syntax::Kind;
using syntax::LineEnd;
using syntax::NextLine;
using syntax::Node;
using syntax::SkipBlanks;
using syntax::StartsLine;

std::string Spell(const Entry& entry) {
  return entry.alias.empty() ? entry.name : entry.name + " as " + entry.alias;
}

/// Whether the comment speaks to a tool about its line.
bool IsDirective(std::string_view comment) {
  return comment.find("noqa") != std::string_view::npos ||
         comment.find("type:") != std::string_view::npos ||
         comment.find("pylint:") != std::string_view::npos ||
         comment.find("isort:") != std::string_view::npos;
}

class Editor {
 public:
  Editor(Subject& subject, std::vector<Slot> slots)
      : subject_(subject),
        text_(subject.text()),
        slots_(std::move(slots)),
        statement_(*slots_.front().import->statement) {}

  void Run() {
    if (!ChooseModule()) return ReplaceStatement();
    if (module_ != slots_.front().written.module) subject_.Replace(statement_[1].span, {module_});
    const bool has_brackets = text_[statement_.span.end - 1] == ')';
    for (size_t begin = 0, end = 1; end <= slots_.size(); ++end) {
      if (end < slots_.size() && !(has_brackets && LineEnd(text_, End(end - 1)) < Begin(end)))
        continue;
      EditRow(begin, end);
      begin = end;
    }
    AddStatements();
  }

 private:
  struct Statement {
    std::string module;
    std::string text;
    std::string comment;
  };

  [[nodiscard]] uint32_t Begin(size_t slot) const { return slots_[slot].import->alias->span.begin; }
  [[nodiscard]] uint32_t End(size_t slot) const { return slots_[slot].import->alias->span.end; }

  /// An import has no strings, so each `#` in it starts a comment.
  [[nodiscard]] std::string_view CommentAfter(uint32_t at) const {
    const std::string_view rest = text_.substr(at, LineEnd(text_, at) - at);
    return rest.substr(std::min(rest.find('#'), rest.size()));
  }
  [[nodiscard]] bool IsAlone() const {
    return StartsLine(text_, statement_.span.begin) && EndsLine(text_, statement_.span.end);
  }

  /// The statement keeps its module if a name stays there. False if it has nothing left to import.
  bool ChooseModule() {
    module_ = slots_.front().written.module;
    const Entry* first = nullptr;
    for (const Slot& slot : slots_) {
      for (const Entry& entry : slot.entries) {
        if (entry.module == module_) return true;
        if (first == nullptr && entry.module.empty() == module_.empty()) first = &entry;
      }
    }
    if (first == nullptr) {
      if (subject_.Text(statement_.span).find('#') == std::string_view::npos) return false;
      // The comments inside need a statement to stand in.
      first = &slots_.front().entries.emplace_back(slots_.front().moved);
    }
    module_ = first->module;
    return true;
  }

  void Expel(const Entry& entry, std::string_view comment) {
    const auto same = std::ranges::find_if(added_, [&](const Statement& statement) {
      return !entry.module.empty() && statement.module == entry.module &&
             statement.comment == comment;
    });
    if (same != added_.end()) {
      same->text += ", " + Spell(entry);
      return;
    }
    const std::string head = entry.module.empty() ? "" : "from " + entry.module + " ";
    added_.push_back({entry.module, head + "import " + Spell(entry), std::string(comment)});
  }

  /// The slots from `begin` to `end` share a line, or have no brackets around them.
  void EditRow(size_t begin, size_t end) {
    const Span span{Begin(begin), End(end - 1)};
    const std::span<const Slot> row = std::span(slots_).subspan(begin, end - begin);
    std::vector<std::string> kept;
    std::vector<const Entry*> expelled;
    for (const Slot& slot : row) {
      for (const Entry& entry : slot.entries) {
        // A further `import a` gets a line of its own.
        if (entry.module == module_ &&
            (!module_.empty() || entry == slot.moved || entry == slot.written))
          kept.push_back(Spell(entry));
        else
          expelled.push_back(&entry);
      }
    }
    std::string_view comment = IsAlone() ? CommentAfter(span.end) : "";
    const bool takes_comment = kept.empty() && RemoveRow(span, !expelled.empty() && IsAlone());
    if (!takes_comment && !IsDirective(comment)) comment = {};
    for (const Entry* entry : expelled) Expel(*entry, comment);
    if (kept.size() == row.size()) {
      for (size_t i = 0; i < row.size(); ++i) {
        if (kept[i] != Spell(row[i].written)) Replace(row[i].import->alias->span, kept[i]);
      }
    } else if (!kept.empty()) {
      std::string joined;
      for (const std::string& name : kept) joined.append(joined.empty() ? "" : ", ").append(name);
      Replace(span, joined);
    }
  }

  /// Keeps the comments inside `span`, which then has brackets around it.
  void Replace(Span span, const std::string& text) {
    std::string comments;
    for (uint32_t at = span.begin; at < span.end; at = NextLine(text_, at)) {
      if (LineEnd(text_, at) < span.end && !CommentAfter(at).empty())
        comments.append(CommentAfter(at)).append("\n");
    }
    subject_.Replace(span, {comments + text});
  }

  /// Removes the names and their comma. True if the whole line went, with its comment.
  bool RemoveRow(Span span, bool can_move_comment) {
    uint32_t comma = SkipBlanks(text_, span.end);
    const bool has_comma_beside = text_.substr(comma).starts_with(',');
    const uint32_t end = has_comma_beside ? SkipBlanks(text_, comma + 1) : span.end;
    comma = syntax::TokenAfter(text_, comma);
    if (!has_comma_beside && comma < statement_.span.end && text_[comma] == ',')
      subject_.Replace({comma, comma + 1}, {});
    const bool takes_line = StartsLine(text_, span.begin) && EndsLine(text_, end) &&
                            end <= LineEnd(text_, span.begin) &&
                            (can_move_comment || CommentAfter(end).empty());
    if (takes_line)
      subject_.Replace({BlanksBefore(text_, span.begin), NextLine(text_, end)}, {});
    else
      Replace({span.begin, end}, "");
    return takes_line;
  }

  [[nodiscard]] std::string Separator() const {
    if (!IsAlone()) return "; ";
    return "\n" + std::string(subject_.Text(
                      {BlanksBefore(text_, statement_.span.begin), statement_.span.begin}));
  }

  void AddStatements() {
    if (added_.empty()) return;
    std::string_view directive;
    for (const uint32_t at : {statement_.span.end, statement_.span.begin}) {
      if (IsAlone() && IsDirective(CommentAfter(at))) directive = CommentAfter(at);
    }
    std::string text;
    for (const Statement& statement : added_) {
      text += Separator() + statement.text;
      if (!statement.comment.empty()) text += "  " + statement.comment;
      if (!directive.empty() && statement.comment != directive) text.append("  ").append(directive);
    }
    subject_.Insert(IsAlone() ? LineEnd(text_, statement_.span.end) : statement_.span.end, {text});
  }

  void ReplaceStatement() {
    for (const Slot& slot : slots_) {
      for (const Entry& entry : slot.entries) Expel(entry, {});
    }
    const Span span = statement_.span;
    if (!added_.empty()) {
      subject_.Replace(span, {added_.front().text});
      added_.erase(added_.begin());
      return AddStatements();
    }
    const Node& block = *slots_.front().import->block;
    const bool is_spare =
        block.kind == Kind::kModule ||
        std::ranges::any_of(block.children(), [](const Node& statement) {
          return statement.kind != Kind::kImportFrom && statement.kind != Kind::kImport;
        });
    if (!is_spare || !IsAlone())
      subject_.Replace(span, {"pass"});
    else if (CommentAfter(span.end).empty())
      subject_.Replace({BlanksBefore(text_, span.begin), NextLine(text_, span.end)}, {});
    else
      subject_.Replace({span.begin, SkipBlanks(text_, span.end)}, {});
  }

  Subject& subject_;
  std::string_view text_;
  std::vector<Slot> slots_;
  const Node& statement_;
  /// What the statement imports from, once it is edited.
  std::string module_;
  std::vector<Statement> added_;
};

}  // namespace

void EditImport(Subject& subject, std::vector<Slot> slots) {
  Editor(subject, std::move(slots)).Run();
}

}  // namespace tvmscript::migrate::host
