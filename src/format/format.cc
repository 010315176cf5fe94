// Finds what to format.

#include "tvmscript/format/format.h"

#include "format/names.h"
#include "format/spelling.h"
#include "format/writer.h"

namespace tvmscript::format {
namespace {

using syntax::Node;
using enum syntax::Kind;

class Finder {
 public:
  Finder(const syntax::Tree& tree, const Options& options)
      : cursor_(tree), names_(tree), options_(options) {}

  std::vector<Edit> Run(const Node& root) && {
    Search(root.children(), 0, {});
    return std::move(edits_);
  }

 private:
  struct Context {
    bool is_off = false;
    bool is_script = false;
  };

  /// Whether `fmt: off` holds after the comments between `begin` and `statement`. One that is
  /// indented further belongs to the block before.
  [[nodiscard]] bool IsOff(uint32_t begin, const Node& statement, bool follows_block,
                           bool is_off) const {
    for (const Span comment : cursor_.CommentsIn({begin, statement.span.begin})) {
      const std::string_view text = cursor_.Text(comment);
      if (!(is_off ? SaysOn(text) : SaysOff(text)) || !cursor_.StartsLine(comment.begin)) continue;
      if (follows_block && cursor_.Column(comment.begin) > cursor_.Column(statement.span.begin))
        continue;
      if (cursor_.TokenAfter(comment.end) == statement.span.begin) is_off = !is_off;
    }
    return is_off;
  }

  void Search(std::span<const Node> statements, uint32_t begin, Context outer) {
    bool is_off = false;
    // The statements from here on wait to be formatted together.
    size_t first = 0;
    for (size_t i = 0; i < statements.size(); ++i) {
      const Node& statement = statements[i];
      is_off = IsOff(i == 0 ? begin : statements[i - 1].span.end, statement,
                     i > 0 && IsCompound(statements[i - 1]), is_off);
      const Context context{outer.is_off || is_off,
                            outer.is_script || names_.MakesScript(statement)};
      const bool is_wanted = context.is_script && context.is_off == options_.only_fmt_off;
      // What lies between two definitions is not ours.
      if (!is_wanted || !outer.is_script) {
        Add(statements.subspan(first, i - first));
        first = is_wanted ? i : i + 1;
      }
      names_.Read(statement);
      if (!is_wanted && IsCompound(statement))
        names_.Inside(statement, [&] { SearchInside(statement, context); });
    }
    Add(statements.subspan(first));
  }

  void SearchInside(const Node& statement, Context context) {
    uint32_t begin = statement.span.begin;
    for (const Node& part : statement.children()) {
      if (part.kind == kBlock) Search(part.children(), begin, context);
      if (part.kind == kHandler || part.kind == kCase) SearchInside(part, context);
      if (part.kind == kBlock) begin = part.span.end;
    }
  }

  void Add(std::span<const Node> statements) {
    if (statements.empty()) return;
    Edit edit = FormatStatements(statements, cursor_, options_);
    if (edit.text != cursor_.Text(edit.span)) edits_.push_back(std::move(edit));
  }

  Cursor cursor_;
  Names names_;
  const Options& options_;
  std::vector<Edit> edits_;
};

}  // namespace

std::vector<Edit> Format(const syntax::Tree& tree, const Options& options) {
  return Finder(tree, options).Run(tree.root());
}

}  // namespace tvmscript::format
