// Blocks: margins, empty lines, the comments between statements, and what must stay as it is.

#include "format/writer.h"

#include <utility>

#include "format/line_builder.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::format {
namespace {

using enum syntax::Kind;
using Nodes = std::span<const Node>;

bool IsImport(const Node& statement) {
  return statement.kind == kImport || statement.kind == kImportFrom;
}

bool EndsInDefinition(const Node& statement) {
  if (IsDefinition(statement)) return true;
  if (!IsCompound(statement) && statement.kind != kBlock && statement.kind != kHandler)
    return false;
  size_t last = statement.count - 1;
  while (!statement[last].present()) --last;
  return EndsInDefinition(statement[last]);
}

bool IsDocstring(const Node& statement) {
  return statement.kind == kExpression && statement[0].kind == kString &&
         !IsParenthesized(statement[0]);
}

/// `def f(): ...`
bool IsStub(const Node& statement) {
  if (!IsDefinition(statement) || statement.back().count != 1) return false;
  const Node& only = statement.back()[0];
  return only.kind == kExpression && only[0].kind == kEllipsis && !IsParenthesized(only[0]);
}

/// Whether an empty line goes before the next line.
enum class Gap : uint8_t { kNever, kAsWritten, kAlways };

class Writer {
 public:
  Writer(const Cursor& cursor, const Options& options) : cursor_(cursor), options_(options) {}

  Edit Run(Nodes statements) && {
    const uint32_t begin = statements[0].span.begin;
    const Node& last = statements.back();
    margin_ = cursor_.Margin(begin);
    limit_ = IsCompound(last) ? EndWithComments(last, margin_) : last.span.end;
    cursor_.JumpTo(begin);
    // Room for the lines that get broken.
    out_.reserve((limit_ - begin) * 5 / 4);
    Statements(statements, kModule);
    // A backslash that joins the last line to an empty one.
    if (cursor_[cursor_.at()] == '\\') cursor_.MoveTo(cursor_.at() + 1);
    return {{begin, cursor_.at()}, std::move(out_)};
  }

 private:
  /// What holds while one block is written.
  struct Level {
    /// As the source has it.
    std::string_view margin;
    /// The statement before, or null.
    const Node* previous = nullptr;
    bool is_off = false;
  };

  /// That of the line on which a statement ends at `end`.
  [[nodiscard]] uint32_t StatementLineEnd(uint32_t end) const {
    return cursor_.LineEnd(cursor_.SkipSemicolon(end));
  }

  /// The end of the last line of `statement`, or of the comments below that pass its `margin`.
  [[nodiscard]] uint32_t EndWithComments(const Node& statement, std::string_view margin) const {
    uint32_t end = StatementLineEnd(statement.span.end);
    for (const Span comment : cursor_.CommentsIn({end, cursor_.TokenAfter(end)})) {
      if (cursor_.Column(comment.begin) <= Indentation(margin)) break;
      end = comment.end;
    }
    return end;
  }

  /// Begins a line for what stands at `offset`.
  void StartLine(uint32_t offset) {
    const bool is_apart = gap_ == Gap::kAlways ||
                          (gap_ == Gap::kAsWritten && cursor_.HasEmptyLine({cursor_.at(), offset}));
    gap_ = Gap::kAsWritten;
    if (out_.empty()) return;
    out_ += is_apart ? "\n\n" : "\n";
    out_ += margin_;
  }

  void Line(FunctionRef<void()> build) {
    const uint32_t begin = cursor_.NextToken();
    const Span* comment = cursor_.CommentBefore(UINT32_MAX);
    StartLine(begin);
    cursor_.MoveTo(begin);
    const Cursor start = cursor_;
    const auto read = [&](bool is_trial, bool joins_all) {
      cursor_ = start;
      layout_.Clear(is_trial);
      line_.Clear(joins_all);
      build();
      line_.LastComment();
      return layout_.FitsFlat(Width(margin_), options_.line_length);
    };
    const bool is_flat = IsLikelyFlat(begin) && read(/*is_trial=*/true, /*joins_all=*/true);
    if (!is_flat) read(/*is_trial=*/false, /*joins_all=*/true);
    const Span span{begin, cursor_.at()};
    const bool has_comments = comment != nullptr && comment->begin < span.end;
    // A comment that found no place, as in a lambda's parameters, protects its line too.
    if (has_comments && (IsProtected(span) || cursor_.CommentBefore(span.end) != nullptr))
      layout_.GiveUp();
    if (layout_.is_given_up()) {
      Copy(span);
    } else if (is_flat) {
      out_ += layout_.flat();
    } else {
      // Adjacent strings are joined first, and laid out again if a line is then too long.
      const size_t size = out_.size();
      const bool fits = layout_.Print(margin_, options_.line_length, out_);
      if (!fits && line_.has_joined()) {
        out_.resize(size);
        read(/*is_trial=*/false, /*joins_all=*/false);
        layout_.Print(margin_, options_.line_length, out_);
      }
    }
    follows_suppression_ = false;
  }

  void Copy(Span line) {
    out_ += TrimEnd(cursor_.Text(line));
    cursor_.JumpTo(line.end);
  }

  /// Only a guess, which saves reading a line twice.
  [[nodiscard]] bool IsLikelyFlat(uint32_t begin) const {
    const std::string_view text = cursor_.Text({begin, begin + options_.line_length});
    const size_t end = std::min(text.find('\n'), text.size());
    return end + margin_.size() <= options_.line_length && text[end - 1] != '(' &&
           text[end - 1] != ',';
  }

  [[nodiscard]] bool IsProtected(Span line) const {
    return std::ranges::any_of(cursor_.CommentsIn(line), [&](Span comment) {
      const std::string_view text = cursor_.Text(comment);
      // A suppression before the line's end covers what stands beside it.
      return SaysSkip(text) || (comment.end < line.end && SaysIgnore(text)) ||
             (!options_.only_fmt_off && SaysOff(text) && cursor_.StartsLine(comment.begin));
    });
  }

  /// Whether a suppression of `check` covers the line that comes next, whose code ends at `end`.
  [[nodiscard]] bool IsSuppressed(uint32_t end) const {
    return follows_suppression_ ||
           std::ranges::any_of(cursor_.CommentsIn({cursor_.at(), StatementLineEnd(end)}),
                               [&](Span comment) { return SaysIgnore(cursor_.Text(comment)); });
  }

  /// Writes the present margin for the `old` one with which `line` starts, if it does. Returns the
  /// bytes of `line` that this stands for.
  uint32_t MoveMargin(std::string_view line, std::string_view old) {
    if (old == margin_) return 0;
    const std::string_view blanks = line.substr(0, syntax::SkipBlanks(line, 0));
    const size_t start = syntax::MarginStart(line, 0);
    const std::string_view own = blanks.substr(start);
    if (Indentation(own) < Indentation(old)) return 0;
    out_.append(blanks.substr(0, start)).append(margin_);
    if (own.starts_with(old)) return start + old.size();
    out_.append(Indentation(own) - Indentation(old), ' ');
    return blanks.size();
  }

  /// Copies the text up to `end`. Lines move with their block, except inside strings.
  void Verbatim(uint32_t end, Nodes statements, const Level& level) {
    uint32_t copied = cursor_.at();
    const auto shift_to = [&](uint32_t stop) {
      while (copied < stop) {
        out_ += cursor_[copied++];
        if (syntax::IsLineEnd(cursor_[copied - 1]) && !syntax::IsLineEnd(cursor_[copied]))
          copied += MoveMargin(cursor_.Text({copied, end}), level.margin);
      }
    };
    for (const Node& statement : statements) {
      syntax::Walk(statement, [&](const Node& node) {
        if (!IsString(node) || node.span.begin < copied) return true;
        shift_to(node.span.begin);
        out_ += cursor_.Text(node.span);
        copied = node.span.end;
        return false;
      });
    }
    shift_to(end);
    cursor_.JumpTo(end);
  }

  void Comment(Span comment, Level& level) {
    const std::string_view text = cursor_.Text(comment);
    const bool is_deeper = level.previous != nullptr && IsCompound(*level.previous) &&
                           cursor_.Column(comment.begin) > Indentation(level.margin);
    follows_suppression_ |= SaysIgnore(text);
    if (level.is_off && (is_deeper || !SaysOn(text))) return Verbatim(comment.end, {}, level);
    StartLine(comment.begin);
    out_ += SpellComment(cursor_.TakeComment());
    cursor_.MoveTo(comment.end);
    level.is_off = SaysOff(text) && !options_.only_fmt_off;
  }

  void CommentsBefore(uint32_t offset, Level& level) {
    while (const Span* comment = cursor_.CommentBefore(offset)) Comment(*comment, level);
  }

  /// Those that share a line with the first, through semicolons.
  [[nodiscard]] Nodes FirstLine(Nodes statements) const {
    size_t count = 1;
    while (count < statements.size() &&
           cursor_.SkipSemicolon(statements[count - 1].span.end) == statements[count].span.begin)
      ++count;
    return statements.first(count);
  }

  /// Whether the line that ends in these statements must stay. If it would be split, only one
  /// part would keep a suppression.
  [[nodiscard]] bool IsKept(Nodes line, bool would_split) const {
    const uint32_t end = line.back().span.end;
    if (would_split && IsSuppressed(end)) return true;
    const uint32_t line_end = StatementLineEnd(end);
    return cursor_.CommentBefore(line_end) != nullptr && IsProtected({end, line_end});
  }

  [[nodiscard]] Gap GapBefore(const Node& statement, const Level& level, syntax::Kind owner) const {
    const Node* previous = level.previous;
    if (previous == nullptr) {
      if (owner == kFunction && !IsDocstring(statement)) return Gap::kAsWritten;
      const bool is_nested = IsDefinition(statement) && owner != kClass && owner != kModule;
      return is_nested && cursor_.CommentBefore(statement.span.begin) == nullptr ? Gap::kAlways
                                                                                 : Gap::kNever;
    }
    if (IsStub(*previous) && previous->kind == kFunction && statement.kind == kFunction)
      return Gap::kAsWritten;
    if (EndsInDefinition(*previous)) return Gap::kAlways;
    // A comment right above such a statement stays with it.
    const bool stands_apart =
        IsDefinition(statement) || (IsImport(*previous) && !IsImport(statement));
    return stands_apart && !cursor_.HasEmptyLine({cursor_.at(), statement.span.begin})
               ? Gap::kAlways
               : gap_;
  }

  /// `owner` is the kind of the statement that they belong to, or `kModule`.
  void Statements(Nodes statements, syntax::Kind owner) {
    Level level{cursor_.Margin(statements[0].span.begin)};
    const bool is_indented = cursor_.StartsLine(statements[0].span.begin);
    while (!statements.empty()) {
      const Nodes line = FirstLine(statements);
      statements = statements.subspan(line.size());
      gap_ = level.is_off ? Gap::kAsWritten : GapBefore(line[0], level, owner);
      CommentsBefore(line[0].span.begin, level);
      if (level.is_off || (!IsCompound(line[0]) && IsKept(line, line.size() > 1))) {
        if (!level.is_off) StartLine(line[0].span.begin);
        if (!level.is_off) cursor_.MoveTo(line[0].span.begin);
        Verbatim(StatementLineEnd(line.back().span.end), line, level);
        gap_ = Gap::kAsWritten;
        follows_suppression_ = false;
      } else {
        for (const Node& statement : line) {
          if (&statement != line.data()) gap_ = GapBefore(statement, level, owner);
          Statement(statement, level.previous == nullptr ? owner : kModule);
          level.previous = &statement;
        }
      }
      level.previous = &line.back();
    }
    const bool is_last_block = depth_ == 1 && cursor_.NextToken() >= limit_;
    if (depth_ > 0 && (is_indented || is_last_block)) LastComments(level, is_last_block);
  }

  /// The comments after a block that are indented as far as it is, or all that are ours.
  void LastComments(Level& level, bool takes_all) {
    if (cursor_.CommentBefore(limit_) == nullptr) return;
    while (const Span* comment = cursor_.CommentBefore(std::min(limit_, cursor_.NextToken()))) {
      if (!takes_all && cursor_.Column(comment->begin) < Indentation(level.margin)) return;
      if (IsDefinition(*level.previous) &&
          cursor_.at() <= StatementLineEnd(level.previous->span.end))
        gap_ = Gap::kAlways;
      Comment(*comment, level);
    }
  }

  void Block(Nodes statements, syntax::Kind owner) {
    margin_.append(kIndentWidth, ' ');
    ++depth_;
    Statements(statements, owner);
    --depth_;
    margin_.resize(margin_.size() - kIndentWidth);
  }

  /// The comments before a later line of a compound statement. If they turn formatting off, it
  /// copies the rest of the statement and returns false.
  [[nodiscard]] bool ReachClause(const Node& statement) {
    const uint32_t next = cursor_.NextToken();
    Level level{cursor_.Margin(next)};
    CommentsBefore(next, level);
    if (!level.is_off) return true;
    Verbatim(EndWithComments(statement, level.margin), {&statement, 1}, level);
    follows_suppression_ = false;
    return false;
  }

  /// Copies a header and its `body` if they share a line that must stay.
  bool KeepClause(Nodes body) {
    if (cursor_.StartsLine(body[0].span.begin) || !IsKept(body, true)) return false;
    const uint32_t begin = cursor_.NextToken();
    StartLine(begin);
    Copy({begin, StatementLineEnd(body.back().span.end)});
    follows_suppression_ = false;
    return true;
  }

  void Clause(const Node& statement, Nodes body, FunctionRef<void()> header) {
    if (KeepClause(body)) return;
    Line(header);
    Block(body, statement.kind);
  }

  /// `first_of` is the kind of the statement whose block it starts, or else `kModule`.
  void Statement(const Node& statement, syntax::Kind first_of) {
    if (IsDefinition(statement)) return Definition(statement);
    if (IsCompound(statement)) return Compound(statement);
    if ((first_of != kFunction && first_of != kClass) || !IsDocstring(statement))
      return Line([&] { line_.SimpleStatement(statement); });
    Line([&] { line_.Docstring(statement[0], margin_); });
    if (first_of == kClass) gap_ = Gap::kAlways;
  }

  /// Whether the `...` of a stub can go on the line of the header just read, from `begin` on.
  [[nodiscard]] bool MayFollowHeader(uint32_t begin, const Node& body) const {
    if (cursor_.CommentBefore(body.span.begin) != nullptr) return false;
    return !HasLineEnd(cursor_.Text({cursor_.at(), body.span.begin})) ||
           !(layout_.is_given_up() || IsProtected({begin, StatementLineEnd(body.span.end)}));
  }

  void Definition(const Node& statement) {
    for (const Node& decorator : statement[syntax::kDecoratorsPart].children()) {
      const bool is_suppressed = IsSuppressed(decorator.span.end);
      Line([&] {
        line_.Decorator(decorator);
        if (is_suppressed) layout_.GiveUp();
      });
      if (cursor_.CommentBefore(cursor_.NextToken()) == nullptr) gap_ = Gap::kNever;
      if (!ReachClause(statement)) return;
    }
    const Node& body = statement.back();
    if (KeepClause(body.children())) return;
    bool is_one_line = false;
    Line([&] {
      const uint32_t begin = cursor_.at();
      line_.Header(statement);
      is_one_line = IsStub(statement) && MayFollowHeader(begin, body[0]);
      if (!is_one_line) return;
      layout_.Text(" ");
      line_.SimpleStatement(body[0]);
    });
    if (!is_one_line) Block(body.children(), statement.kind);
  }

  void Compound(const Node& statement) {
    const auto header = [&] {
      statement.kind == kTry ? line_.BareHeader() : line_.Header(statement);
    };
    if (statement.kind == kMatch) return Clause(statement, statement.children().subspan(1), header);
    bool is_first = true;
    for (const Node& part : statement.children()) {
      if (part.kind != kBlock && part.kind != kHandler) continue;
      if (std::exchange(is_first, false)) {
        Clause(statement, part.children(), header);
      } else if (!ReachClause(statement)) {
        return;
      } else if (part.kind == kHandler) {
        Compound(part);
      } else if (statement.kind == kIf && cursor_.NextToken() == part[0].span.begin) {
        Compound(part[0]);
      } else {
        Clause(statement, part.children(), [&] { line_.BareHeader(); });
      }
    }
  }

  Cursor cursor_;
  const Options& options_;
  Layout layout_;
  LineBuilder line_{cursor_, layout_};
  /// Later comments are not ours.
  uint32_t limit_ = 0;
  /// The number of blocks that are open.
  uint32_t depth_ = 0;
  /// Whether a suppression stands on a line of its own since the last line of code.
  bool follows_suppression_ = false;
  std::string margin_;
  Gap gap_ = Gap::kNever;
  std::string out_;
};

}  // namespace

Edit FormatStatements(Nodes statements, const Cursor& cursor, const Options& options) {
  return Writer(cursor, options).Run(statements);
}

}  // namespace tvmscript::format
