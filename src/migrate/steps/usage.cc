#include "usage.h"

#include <algorithm>
#include <array>

#include "tvmscript/syntax/search.h"

namespace tvmscript::migrate {
namespace {

using syntax::Kind;

/// The built-ins that take a shape, and its position.
constexpr auto kShapeTakers = std::to_array<std::pair<std::string_view, size_t>>({
    {"T.Buffer", 0},
    {"T.alloc_buffer", 0},
    {"T.allocate", 0},
    {"T.buffer", 0},
    {"T.buffer_decl", 0},
    {"T.decl_buffer", 0},
    {"T.match_buffer", 1},
    {"T.sblock_alloc_buffer", 0},
});

/// The starts of the other built-ins that take more than scalars.
constexpr auto kTakeAnything = std::to_array<std::string_view>(
    {"T.address_of", "T.attr", "T.axis.remap", "T.block_attr", "T.call_", "T.func_attr",
     "T.meta_var", "T.reads", "T.sblock_attr", "T.tvm_call_", "T.writes"});

class UsageFinder {
 public:
  UsageFinder(Subject& subject, const Node& name) : subject_(subject), name_(name) {}

  void LookAtAll(std::span<const Node> statements) {
    while (const Node* statement = subject_.outline.TakeNextWith(name_.symbol(), statements)) {
      usage.is_mentioned = true;
      syntax::Walk(*statement, [&](const Node& node) {
        node.kind == Kind::kBlock ? LookAtAll(node.children()) : Look(node);
        return node.kind != Kind::kBlock;
      });
    }
  }

  Usage usage;

 private:
  void Look(const Node& node) {
    switch (node.kind) {
      case Kind::kAttribute:
        if (IsIt(node[0])) LookAtMember(subject_.Spelling(node[1]));
        break;
      case Kind::kSubscript:
        usage.as_object |= IsIt(node[0]);
        usage.as_scalar |= IsIt(node[1]) || (node[1].kind == Kind::kTuple && HoldsIt(node[1]));
        break;
      case Kind::kCall:
        LookAtCall(node);
        break;
      case Kind::kStarred:
        usage.as_object |= IsIt(node[0]);
        break;
      case Kind::kFor:
      case Kind::kForClause:
        usage.as_sequence |= IsIt(node[1]);
        break;
      case Kind::kAssign:
        usage.as_sequence |= IsSequence(node[0]) && IsIt(node.back());
        usage.as_scalar |= node[0].kind == Kind::kSubscript && IsIt(node.back());
        break;
      case Kind::kBinary:
        (std::ranges::any_of(node.children(), IsSequence) ? usage.as_sequence : usage.as_scalar) |=
            HoldsIt(node);
        break;
      case Kind::kAugmented:
      case Kind::kBoolean:
      case Kind::kCompare:
      case Kind::kComparison:
      case Kind::kIf:
      case Kind::kSlice:
      case Kind::kUnary:
      case Kind::kWhile:
        usage.as_scalar |= HoldsIt(node);
        break;
      default:
        break;
    }
  }

  [[nodiscard]] bool IsIt(const Node& node) const {
    return node.kind == Kind::kName && node.symbol() == name_.symbol();
  }
  [[nodiscard]] bool HoldsIt(const Node& node) const {
    return std::ranges::any_of(node.children(), [&](const Node& child) { return IsIt(child); });
  }

  void LookAtMember(std::string_view member) {
    if (member == "astype" || member == "equal") {
      usage.as_scalar = true;
    } else if (member != "dtype" && member != "same_as") {
      usage.as_object = true;
    }
  }

  void LookAtCall(const Node& call) {
    usage.as_object |= IsIt(call[0]);
    const std::string_view path = subject_.outline.PathOf(call);
    usage.is_matched |= path == "T.match_buffer" && !syntax::Mentions(call, name_.symbol()).empty();
    for (const auto& [taker, position] : kShapeTakers) {
      if (taker != path) continue;
      const Node* shape = Argument(subject_, call, position, "shape");
      if (shape == nullptr) return;
      usage.as_sequence |= IsIt(ValueOf(*shape));
      usage.as_scalar |= IsSequence(ValueOf(*shape)) && HoldsIt(ValueOf(*shape));
      return;
    }
    if (!HoldsIt(call)) return;
    const std::string_view callee = subject_.Text(call[0].span);
    const auto is_it = [&](std::string_view start) { return path.starts_with(start); };
    usage.as_sequence |= callee == "len";
    usage.as_scalar |=
        callee == "range" || (path.starts_with("T.") && std::ranges::none_of(kTakeAnything, is_it));
  }

  Subject& subject_;
  const Node& name_;
};

}  // namespace

Usage FindUsage(Subject& subject, const Node& name, std::span<const Node> statements) {
  UsageFinder finder(subject, name);
  finder.LookAtAll(statements);
  return finder.usage;
}

}  // namespace tvmscript::migrate
