// Finds what to format, and checks the result.

#include "tvmscript/format/format.h"

#include <array>

#include "format/spelling.h"
#include "format/writer.h"

namespace tvmscript::format {
namespace {

using syntax::Node;
using enum syntax::Kind;

constexpr auto kScriptDecorators = std::to_array<std::string_view>(
    {"prim_func", "ir_module", "function", "macro", "inline", "jit"});
/// What these mean in a file that does not bind them, such as a dump.
constexpr auto kUsualNames = std::to_array<std::string_view>(
    {"T", "Tx", "R", "I", "tvm", "script", "tir", "tirx", "relax", "prim_func", "ir_module"});

template <size_t Size>
bool IsAmong(std::string_view name, const std::array<std::string_view, Size>& names) {
  return std::ranges::find(names, name) != names.end();
}

/// Tells TVM's decorators from others of the same name, by the imports and assignments so far.
class Names {
 public:
  explicit Names(const syntax::Tree& tree) : tree_(tree) {}

  void Read(const Node& statement) {
    if (statement.kind == kAssign && statement[0].kind == kName) {
      // Any other value is most likely a local, such as a size called `T`, or a way to import.
      const Meaning meaning = Resolve(statement.back());
      if (meaning.is_tvms) bindings_.push_back({Text(statement[0]), meaning});
    } else if (statement.kind == kImport) {
      for (const Node& alias : statement.children()) {
        const Node& path = alias[0];
        const bool is_renamed = alias[1].present();
        Bind(is_renamed ? alias[1] : path[0], is_renamed ? path.back() : path[0], IsTvms(path));
      }
    } else if (statement.kind == kImportFrom) {
      for (const Node& alias : statement.children().subspan(2)) ReadFrom(statement[1], alias);
    }
  }

  [[nodiscard]] bool MakesScript(const Node& statement) const {
    if (statement.kind != kFunction && statement.kind != kClass) return false;
    return std::ranges::any_of(statement[syntax::kDecoratorsPart].children(), [&](const Node& it) {
      const Meaning meaning = Resolve(it);
      return meaning.is_tvms && IsAmong(meaning.last_name, kScriptDecorators);
    });
  }

  /// For leaving a function: forgets all but the first `count`.
  [[nodiscard]] size_t size() const { return bindings_.size(); }
  void Truncate(size_t count) { bindings_.resize(count); }

 private:
  struct Meaning {
    bool is_tvms = false;
    std::string_view last_name;
  };
  struct Binding {
    std::string_view name;
    Meaning meaning;
  };

  [[nodiscard]] std::string_view Text(const Node& name) const {
    return tree_.Spelling(name.symbol());
  }

  /// Some packages hold a TVM of their own.
  [[nodiscard]] bool IsTvms(const Node& path) const {
    return std::ranges::any_of(path.children(), [&](const Node& part) {
      return Text(part) == "tvm" || Text(part) == "tvmscript";
    });
  }

  void Bind(const Node& name, const Node& original, bool is_tvms) {
    bindings_.push_back({Text(name), {is_tvms, Text(original)}});
  }

  void ReadFrom(const Node& module, const Node& alias) {
    const bool is_tilelang = module.count > 0 && Text(module[0]) == "tilelang" && !IsTvms(module);
    if (alias[0].count == 0) {
      if (is_tilelang) bindings_.push_back({"prim_func", {}});
      return;
    }
    // `from .common import T` passes on what a module of the project has imported.
    const Node& original = alias[0][0];
    const bool is_passed_on = !is_tilelang && IsAmong(Text(original), kUsualNames);
    Bind(alias[1].present() ? alias[1] : original, original,
         IsTvms(module) || IsTvms(alias[0]) || is_passed_on);
  }

  [[nodiscard]] Meaning Resolve(const Node& node) const {
    if (node.kind == kCall) return Resolve(node[0]);
    if (node.kind == kAttribute) return {Resolve(node[0]).is_tvms, Text(node[1])};
    if (node.kind != kName) return {};
    for (size_t i = bindings_.size(); i > 0; --i) {
      if (bindings_[i - 1].name == Text(node)) return bindings_[i - 1].meaning;
    }
    return {IsAmong(Text(node), kUsualNames), Text(node)};
  }

  const syntax::Tree& tree_;
  std::vector<Binding> bindings_;
};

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
    size_t wanted = 0;
    for (size_t i = 0; i < statements.size(); ++i) {
      const Node& statement = statements[i];
      is_off = IsOff(i == 0 ? begin : statements[i - 1].span.end, statement,
                     i > 0 && IsCompound(statements[i - 1]), is_off);
      const Context context{outer.is_off || is_off,
                            outer.is_script || names_.MakesScript(statement)};
      const bool is_wanted = context.is_script && context.is_off == options_.only_fmt_off;
      // What lies between two definitions is not ours.
      if (!is_wanted || !outer.is_script) Add(statements.subspan(i - wanted, wanted), wanted);
      if (is_wanted) {
        ++wanted;
      } else {
        names_.Read(statement);
        if (IsCompound(statement)) SearchInside(statement, context);
      }
    }
    Add(statements.last(wanted), wanted);
  }

  void SearchInside(const Node& statement, Context context) {
    const size_t known = names_.size();
    uint32_t begin = statement.span.begin;
    for (const Node& part : statement.children()) {
      if (part.kind == kBlock) Search(part.children(), begin, context);
      if (part.kind == kHandler || part.kind == kCase) SearchInside(part, context);
      if (part.kind == kBlock) begin = part.span.end;
    }
    if (statement.kind == kFunction) names_.Truncate(known);
  }

  /// Formats the statements that were put aside, and resets their `count`.
  void Add(std::span<const Node> statements, size_t& count) {
    count = 0;
    if (statements.empty()) return;
    Edit edit = FormatStatements(statements, cursor_, options_);
    if (edit.text != cursor_.Text(edit.span)) edits_.push_back(std::move(edit));
  }

  Cursor cursor_;
  Names names_;
  const Options& options_;
  std::vector<Edit> edits_;
};

bool EqualButForSpace(std::string_view a, std::string_view b) {
  const auto squeeze = [](std::string_view text) {
    std::string squeezed(text);
    std::erase_if(squeezed, [](char c) { return syntax::IsBlank(c) || syntax::IsLineEnd(c); });
    return squeezed;
  };
  return a == b || squeeze(a) == squeeze(b);
}

/// The first node of `a` that `b` does not match, or null.
const Node* FindDifference(const Node& a, const Node& b, const syntax::Tree& a_tree,
                           const syntax::Tree& b_tree) {
  if (a.kind != b.kind || a.op != b.op || ((a.flags ^ b.flags) & ~Node::kParenthesized) != 0)
    return &a;
  if (a.kind == kName)
    return a_tree.Spelling(a.symbol()) == b_tree.Spelling(b.symbol()) ? nullptr : &a;
  if (a.kind == kString || a.kind == kBytes) return a.string() == b.string() ? nullptr : &a;
  if (a.kind == kInteger) return a.integer() == b.integer() ? nullptr : &a;
  if (a.kind == kFloat || a.kind == kImaginary) return a.real() == b.real() ? nullptr : &a;
  if (a.count != b.count) return &a;
  if (a.kind == kExpression && a[0].kind == kString && b[0].kind == kString)
    return EqualButForSpace(a[0].string(), b[0].string()) ? nullptr : &a;
  for (size_t i = 0; i < a.count; ++i) {
    if (const Node* found = FindDifference(a[i], b[i], a_tree, b_tree)) return found;
  }
  return nullptr;
}

}  // namespace

std::vector<Edit> Format(const syntax::Tree& tree, const Options& options) {
  return Finder(tree, options).Run(tree.root());
}

std::string FindFault(const syntax::Tree& before, const syntax::Tree& after) {
  const auto on_line = [&](Span span) {
    return " on line " + std::to_string(before.source().Locate(span.begin).row);
  };
  if (const Node* node = FindDifference(before.root(), after.root(), before, after))
    return "would change the code" + on_line(node->span);
  const std::span<const Span> old = before.comments();
  const std::span<const Span> now = after.comments();
  for (size_t i = 0; i < old.size(); ++i) {
    if (i == now.size() ||
        !EqualButForSpace(before.source().Text(old[i]), after.source().Text(now[i])))
      return "would change the comment" + on_line(old[i]);
  }
  return now.size() > old.size() ? "would add a comment" : "";
}

}  // namespace tvmscript::format
