#include "wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "tvmscript/base/align.h"
#include "tvmscript/base/utf8.h"

namespace tvmscript::compare {
namespace {

using ir::Kind;

constexpr size_t kLongestMention = 56;

struct Noun {
  ir::KindRange kinds;
  std::string_view one;
  std::string_view many;
};

constexpr Noun kStatement{ir::Object::kKinds, "a statement", "statements"};
constexpr Noun kAttribute{ir::Object::kKinds, "an attribute", "attributes"};
constexpr Noun kParameter{ir::Object::kKinds, "a parameter", "parameters"};
constexpr Noun kBranch{ir::Object::kKinds, "a branch", "branches"};
constexpr Noun kInit{ir::Object::kKinds, "an initialisation", "initialisations"};
constexpr Noun kResult{ir::Object::kKinds, "the result", "results"};
constexpr auto kNouns = std::to_array<Noun>({
    {{Kind::kFor, Kind::kWhile}, "a loop", "loops"},
    {{Kind::kSBlock, Kind::kSBlockRealize}, "a block", "blocks"},
    {{Kind::kIfThenElse}, "a condition", "conditions"},
    {{Kind::kBind}, "a binding", "bindings"},
    {{Kind::kVarBinding, Kind::kMatchCast}, "a binding", "bindings"},
    {{Kind::kDataflowBlock}, "a dataflow block", "dataflow blocks"},
    {{Kind::kAllocBuffer, Kind::kDeclBuffer}, "a buffer", "buffers"},
    {{Kind::kMatchBufferRegion}, "a buffer", "buffers"},
    {{Kind::kIterVar}, "an axis", "axes"},
    {{Kind::kTensorRegion}, "a region", "regions"},
    {{Kind::kPrimFunc}, "a prim_func", "prim_funcs"},
    {{Kind::kExternFunc}, "an external function", "external functions"},
    {{Kind::kFunction}, "a Relax function", "Relax functions"},
    {{Kind::kIRModule}, "a module", "modules"},
    {ir::Expr::kKinds, "an expression", "expressions"},
    {{Kind::kBool, Kind::kAttrs}, "a value", "values"},
    {ir::Type::kKinds, "a type", "types"},
});

Noun NounOf(const Line& line) {
  if (line.role == Role::kEntry || line.role == Role::kField) return kAttribute;
  if (line.role == Role::kClause) return line.field->name == "init" ? kInit : kBranch;
  if (line.role == Role::kResult) return kResult;
  const bool is_declared = line.role == Role::kItem && line.node->Is<ir::Var>();
  if (is_declared && line.holder->Is<ir::BaseFunc>()) return kParameter;
  const Kind kind = is_declared ? Kind::kAllocBuffer : line.node->kind();
  const auto* found =
      std::ranges::find_if(kNouns, [&](const Noun& noun) { return noun.kinds.Contains(kind); });
  return found != kNouns.end() ? *found : kStatement;
}

/// For two operands that read the same, such as constants whose dtypes the text leaves out.
std::string DescribeHidden(const Clash& clash, std::string_view text) {
  std::optional<ir::Mismatch> mismatch;
  if (clash.before.field == nullptr && clash.before.node != nullptr && clash.after.node != nullptr)
    mismatch = FirstMismatch(*clash.before.node, *clash.after.node, ir::FreeVars::kByPosition);
  if (!mismatch || mismatch->path.empty())
    return fmt::format("{} is not known to be the same", Mention(text));
  if (mismatch->path.ends_with("bytes")) return fmt::format("{} has other data", Mention(text));
  return fmt::format("{} differs in `{}`: {}", Mention(text), mismatch->path, mismatch->difference);
}

std::string DescribeVars(const ir::Var& before, const ir::Var& after, const ir::Var* partner) {
  const bool is_renamed = partner != nullptr && partner->name != before.name;
  return fmt::format("{}{} became {}{}", Mention(before.name),
                     is_renamed ? fmt::format(" (now called {})", Mention(partner->name)) : "",
                     before.name == after.name ? "another " : "", Mention(after.name));
}

/// A long call is told by its callee.
std::string MentionOperand(const Operand& operand, std::string_view text) {
  const bool is_call =
      operand.field == nullptr && operand.node != nullptr && operand.node->Is<ir::Call>();
  if (!is_call || text.size() <= kLongestMention) return Mention(text);
  return Mention(std::string(text.substr(0, text.find('('))) + "(...)");
}

std::string Sentence(const Clash& clash, std::string_view before, std::string_view after,
                     const ir::Var* partner) {
  const std::string label = clash.label.empty() ? "" : Mention(clash.label);
  if (clash.before.is_absent) return "added " + label;
  if (clash.after.is_absent) return "removed " + label;
  if (clash.before.field != nullptr && clash.before.field->type == ir::FieldType::kEnum)
    return label + " changed";
  const std::string prefix = label.empty() ? "" : label + ": ";
  if (before.empty()) return prefix + "added " + Mention(after);
  if (after.empty()) return prefix + "removed " + Mention(before);
  const auto as_var = [](const Operand& operand) {
    return operand.node != nullptr && operand.field == nullptr ? operand.node->As<ir::Var>()
                                                               : nullptr;
  };
  if (as_var(clash.before) != nullptr && as_var(clash.after) != nullptr)
    return prefix + DescribeVars(*as_var(clash.before), *as_var(clash.after), partner);
  if (before == after) return prefix + DescribeHidden(clash, before);
  const std::string old_text = MentionOperand(clash.before, before);
  const std::string new_text = MentionOperand(clash.after, after);
  if (old_text == new_text) return fmt::format("{}{} changed", prefix, old_text);
  return fmt::format("{}{} became {}", prefix, old_text, new_text);
}

/// A text as names, numbers, strings and single signs.
struct Words {
  Words(std::string_view text, const Renames& names) {
    for (uint32_t begin = 0, end = 0; begin < text.size(); begin = end) {
      end = EndOfWord(text, begin);
      if (text[begin] == ' ' || text[begin] == '\n') continue;
      std::string_view word = text.substr(begin, end - begin);
      const bool is_variable =
          (begin == 0 || text[begin - 1] != '.') && (end == text.size() || text[end] != '=');
      if (const auto found = names.find(word); is_variable && found != names.end())
        word = found->second;
      spans.push_back({begin, end});
      keys.push_back(std::hash<std::string_view>()(word));
    }
  }

  static uint32_t EndOfWord(std::string_view text, uint32_t begin) {
    const auto is_letter = [&](uint32_t at) {
      const auto byte = static_cast<unsigned char>(text[at]);
      return std::isalnum(byte) != 0 || byte == '_' || byte > 127 ||
             (byte == '.' && std::isdigit(static_cast<unsigned char>(text[begin])) != 0);
    };
    uint32_t end = begin + 1;
    while (is_letter(begin) && end < text.size() && is_letter(end)) ++end;
    return end;
  }

  /// Neighbours share a mark.
  void Mark(size_t index, std::vector<Span>& marks) const {
    if (!marks.empty() && marks.back().end == spans[index - 1].end) {
      marks.back().end = spans[index].end;
    } else {
      marks.push_back(spans[index]);
    }
  }

  std::vector<Span> spans;
  std::vector<uint64_t> keys;
};

}  // namespace

Piece Describe(const Clash& clash, const Quoter& before, const Quoter& after,
               const ir::Var* partner) {
  Piece piece{{},
              before.At(clash.before.span, before.Of(clash.before)),
              after.At(clash.after.span, after.Of(clash.after))};
  piece.message = Sentence(clash, piece.before.text, piece.after.text, partner);
  return piece;
}

std::string Count(std::span<const Line* const> lines) {
  const Noun first = NounOf(*lines.front());
  if (lines.size() == 1) return std::string(first.one);
  const bool are_alike =
      std::ranges::all_of(lines, [&](const Line* line) { return NounOf(*line).one == first.one; });
  return fmt::format("{} {}", lines.size(), are_alike ? first.many : kStatement.many);
}

std::string Mention(std::string_view code) {
  size_t end = std::min({code.size(), code.find('\n'), kLongestMention});
  while (end > 0 && end < code.size() && utf8::IsContinuation(code[end])) --end;
  return fmt::format("`{}{}`", code.substr(0, end), end < code.size() ? "..." : "");
}

std::string_view Remark(const Line& line, Change change) {
  if (line.key != "global_symbol") return {};
  if (change == Change::kAdded) return " (the function is now public)";
  if (change == Change::kRemoved) return " (the function is now private)";
  return " (a function's name is part of its IR, unless it is `private=True`)";
}

void MarkWords(Quote& before, Quote& after, const Renames& names, bool is_one_place) {
  const Words left(before.text, names);
  const Words right(after.text, {});
  const std::string steps = Align(left.keys, right.keys);
  const auto kept = static_cast<size_t>(std::ranges::count(steps, ' '));
  if (2 * kept < std::min(left.keys.size(), right.keys.size())) return;
  size_t i = 0;
  size_t j = 0;
  for (const char step : steps) {
    if (step == '-') left.Mark(i, before.marks);
    if (step == '+') right.Mark(j, after.marks);
    i += step != '+' ? 1 : 0;
    j += step != '-' ? 1 : 0;
  }
  if (!is_one_place || std::max(before.marks.size(), after.marks.size()) <= 2) return;
  for (std::vector<Span>* marks : {&before.marks, &after.marks}) {
    if (!marks->empty()) *marks = {Span{marks->front().begin, marks->back().end}};
  }
}

}  // namespace tvmscript::compare
