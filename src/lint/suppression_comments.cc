#include "suppression_comments.h"

#include <re2/re2.h>

#include <algorithm>
#include <limits>
#include <map>
#include <optional>

#include "tvmscript/base/error.h"
#include "tvmscript/lint/suppression.h"
#include "tvmscript/syntax/lines.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::lint {
namespace {

using syntax::Kind;
using syntax::Node;

constexpr std::string_view kBlanks = " \t\f";
constexpr Rows kWholeFile{0, std::numeric_limits<uint32_t>::max()};

/// The rows that a comment covers, by where it stands.
class Reach {
 public:
  explicit Reach(const syntax::Tree& tree) : source_(tree.source()) { AddStatements(tree.root()); }

  /// The comments come in order, so no row is looked at twice.
  Rows Of(Span comment) {
    uint32_t row = std::max(Row(comment.begin), reached_);
    // Alone on its line, it stands for one at the end of the next line of code.
    while (source_.Line(row).begin < source_.text().size() && !HasCode(row)) ++row;
    reached_ = row;
    const auto found = by_end_row_.find(row);
    return found == by_end_row_.end() ? Rows{row, row} : found->second;
  }

 private:
  [[nodiscard]] uint32_t Row(uint32_t offset) const { return source_.Locate(offset).row; }

  [[nodiscard]] bool HasCode(uint32_t row) const {
    return !syntax::EndsLine(source_.text(), source_.Line(row).begin);
  }

  /// The next colon outside a comment.
  [[nodiscard]] uint32_t Colon(size_t from) const {
    const std::string& text = source_.text();
    size_t at = text.find_first_of(":#", from);
    while (at != std::string::npos && text[at] == '#')
      at = text.find_first_of(":#", text.find_first_of("\r\n", at));
    return std::min(at, text.size());
  }

  void Add(uint32_t begin, uint32_t end) {
    const Rows rows{Row(begin), Row(end)};
    if (rows.first == rows.last) return;
    for (const uint32_t row : {rows.first, rows.last}) {
      Rows& known = by_end_row_.try_emplace(row, rows).first->second;
      known = {std::min(known.first, rows.first), std::max(known.last, rows.last)};
    }
  }

  void AddStatements(const Node& block) {
    for (const Node& statement : block.children()) AddStatement(statement);
  }

  /// Of a compound statement only the header counts.
  void AddStatement(const Node& statement) {
    uint32_t header_end = statement.span.begin;
    bool is_compound = false;
    for (const Node& part : statement.children()) {
      const bool is_clause = part.kind == Kind::kHandler || part.kind == Kind::kCase;
      is_compound |= is_clause || part.kind == Kind::kBlock;
      if (is_clause) AddStatement(part);
      if (part.kind == Kind::kBlock) AddStatements(part);
      if (!is_compound) header_end = std::max(header_end, part.span.end);
    }
    if (statement.kind == Kind::kError) return;
    const uint32_t end = is_compound ? Colon(header_end) : statement.span.end;
    Add(statement.span.begin, end);
    if (IsDefinition(statement)) Add(statement[syntax::kNamePart].span.begin, end);
  }

  const Source& source_;
  /// Each statement of several rows, by its first and by its last.
  std::map<uint32_t, Rows> by_end_row_;
  uint32_t reached_ = 0;
};

class Reader {
 public:
  explicit Reader(const syntax::Tree& tree) : source_(tree.source()), reach_(tree) {}

  /// Prose such as "# tvmscript: a language" is no directive, but a misspelt directive is one.
  void Read(Span comment) {
    static const RE2 kDirective(
        R"((#\s*tvmscript\s*:\s*([\w-]*(?i:ignore|noqa|disable)[\w-]*|[\w-]+\s*\[)[^#]*))");
    static const RE2 kWellFormed(R"(#\s*tvmscript\s*:\s*(file-)?ignore\s*\[([^\[\]]*)\].*)");
    const std::string_view text = source_.Text(comment);
    re2::StringPiece rest(text.data(), text.size());
    re2::StringPiece directive;
    while (RE2::FindAndConsume(&rest, kDirective, &directive)) {
      re2::StringPiece file;
      re2::StringPiece names;
      if (!RE2::FullMatch(directive, kWellFormed, &file, &names) ||
          !ReadNames({names.data(), names.size()},
                     file.empty() ? reach_.Of(comment) : kWholeFile)) {
        Report(
            Trimmed({directive.data(), directive.size()}),
            "expected `# tvmscript: ignore[rule, ...]` or `# tvmscript: file-ignore[rule, ...]`");
      }
    }
  }

  SuppressionComments Take() { return std::move(result_); }

 private:
  [[nodiscard]] Span Trimmed(std::string_view text) const {
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    const auto begin = static_cast<uint32_t>(text.data() - source_.text().data());
    return {begin, begin + static_cast<uint32_t>(text.find_last_not_of(kBlanks) + 1)};
  }

  void Report(Span span, std::string message) {
    result_.mistakes.push_back(
        Diagnostic::At(kInvalidSuppression.code, source_, span, std::move(message)));
  }

  /// False if there is none.
  bool ReadNames(std::string_view names, Rows rows) {
    bool any = false;
    while (!names.empty()) {
      const std::string_view item = names.substr(0, names.find(','));
      names.remove_prefix(std::min(item.size() + 1, names.size()));
      const Span name = Trimmed(item);
      if (name.empty()) continue;
      any = true;
      try {
        result_.suppressions.push_back({RequireRule(source_.Text(name), true).code, name, rows});
      } catch (const Error& error) {
        Report(name, error.what());
      }
    }
    return any;
  }

  const Source& source_;
  Reach reach_;
  SuppressionComments result_;
};

}  // namespace

SuppressionComments ReadSuppressions(const syntax::Tree& tree) {
  std::optional<Reader> reader;
  for (const Span comment : tree.comments()) {
    if (tree.source().Text(comment).find("tvmscript") == std::string_view::npos) continue;
    if (!reader) reader.emplace(tree);
    reader->Read(comment);
  }
  return reader ? reader->Take() : SuppressionComments{};
}

}  // namespace tvmscript::lint
