// What 0.26 changed in Relax, where scalars and types became those of TIR.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "editing.h"
#include "steps.h"
#include "tvmscript/base/words.h"
#include "tvmscript/syntax/characters.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::migrate {
namespace {

using syntax::Kind;
using enum dialect::Version;

/// Whether the file has a `"void"` that is not given straight to TVM, and so may go anywhere.
bool HasLooseVoid(Subject& subject) {
  bool found = false;
  syntax::Walk(subject.tree.root(), [&](const Node& node) {
    const bool calls_tvm = node.kind == Kind::kCall && !subject.outline.PathOf(node).empty();
    for (const Node& child : node.children())
      found =
          found || (!calls_tvm && node.kind != Kind::kKeyword && IsText(ValueOf(child), "void"));
    return !found;
  });
  return found;
}

/// Whether `value` mentions a name that a Python function around the definition binds.
bool ComesFromFactory(Subject& subject, const Use& use, const Node& value) {
  if (use.place.function == nullptr || (use.place.reader == Reader::kRelax && !use.place.is_nested))
    return false;
  bool found = false;
  const auto look = [&](const Node& target) {
    syntax::ForEachMention(target, [&](const Node& name) {
      found = found || !syntax::Mentions(value, name.symbol()).empty();
    });
  };
  for (const Node* around : syntax::PathTo(subject.tree.root(), value.span)) {
    if (around->kind != Kind::kFunction ||
        (around == use.place.function && use.place.reader == Reader::kRelax))
      continue;
    for (const Node& parameter : (*around)[syntax::kParametersPart].children()) look(parameter[0]);
    syntax::Walk(around->back(), [&](const Node& node) {
      if (node.kind == Kind::kAssign || node.kind == Kind::kAnnotated || node.kind == Kind::kFor)
        look(node[0]);
      return node.kind != Kind::kFunction;
    });
  }
  return found;
}

/// The comparison cannot see a `"void"` that a factory hands to its definition. `has_void` keeps
/// the answer of `HasLooseVoid`.
void CheckPassedDType(Subject& subject, const Use& use, const Node& argument,
                      std::optional<bool>& has_void) {
  const Node& value = ValueOf(argument);
  const std::string_view keyword = &value != &argument ? subject.Spelling(argument[0]) : "";
  const bool may_be_dtype = keyword.empty() ? !IsSequence(value) && value.kind != Kind::kCall
                                            : keyword.ends_with("dtype");
  if (!may_be_dtype || (has_void == false && keyword != "out_dtype") ||
      !ComesFromFactory(subject, use, value))
    return;
  if (!has_void) has_void = HasLooseVoid(subject);
  constexpr std::string_view kAdvice = "which leaves no dtype open from TVM 0.26 on; pass `None`";
  if (*has_void) {
    subject.Refuse(value.span, fmt::format("this may be the file's `\"void\"`, {}", kAdvice));
  } else if (keyword == "out_dtype") {
    subject.Note(value.span, fmt::format("a caller may make this `\"void\"`, {}", kAdvice));
  }
}

void SpellOpenDTypes(Subject& subject) {
  std::optional<bool> has_void;
  for (const Outline::Name& name : subject.outline.names()) {
    if (!name.path.starts_with("R.") || name.path == "R.str" || name.path == "R.dtype" ||
        name.path.starts_with("R.call_") || name.path == "R.print")
      continue;
    for (const Use& use : name.uses) {
      if (use.call == nullptr) continue;
      for (const Node& argument : use.call->children().subspan(1)) {
        const Node& value = ValueOf(argument);
        if (value.kind != Kind::kString) {
          CheckPassedDType(subject, use, argument, has_void);
          continue;
        }
        const bool is_named = argument.kind == Kind::kKeyword;
        if (is_named && !subject.Spelling(argument[0]).ends_with("dtype")) continue;
        if (IsText(value, "void") || (is_named && value.count == 0 && name.path != "R.Tensor"))
          subject.Replace(value.span, {"None"});
      }
    }
  }
}

/// The parameter that the call annotates, or null.
const Node* ParameterOf(const Use& use) {
  if (use.place.function == nullptr) return nullptr;
  for (const Node& parameter : (*use.place.function)[syntax::kParametersPart].children()) {
    if (&parameter[1] == use.call) return &parameter;
  }
  return nullptr;
}

/// `p: R.Prim(value="n")` defined the symbol `n`, which the parameter itself now is.
void NameParameterAsSymbol(Subject& subject, const Use& use, const Node& parameter,
                           const Node& value) {
  const Node& function = *use.place.function;
  const std::string_view symbol = value.kind == Kind::kString ? value.string() : "";
  bool is_new = !symbol.empty() && std::ranges::all_of(symbol, syntax::IsWordByte);
  for (const Node* earlier = &function[syntax::kParametersPart][0]; earlier != &parameter;
       ++earlier) {
    syntax::Walk(*earlier, [&](const Node& node) {
      is_new = is_new && (node.kind != Kind::kString || !HasWord(node.string(), symbol));
      return is_new;
    });
  }
  if (!is_new) {
    return subject.Refuse(
        use.call->span,
        "from TVM 0.26 on a scalar parameter is its own symbol, and cannot be "
        "held to a value; move it before the types that use it, or assert the value");
  }
  if (subject.Spelling(parameter[0]) == symbol) return;
  subject.Replace(parameter[0].span, {symbol});
  subject.Note(parameter[0].span,
               fmt::format("the parameter `{}` is now `{}`; change any caller that names it",
                           subject.Spelling(parameter[0]), symbol));
  for (const Node& statement : function.back().children()) {
    // `_` is a parameter, and later the target of what is not needed.
    const bool rebinds = statement.kind == Kind::kAssign && statement[0].kind == Kind::kName &&
                         statement[0].symbol() == parameter[0].symbol();
    for (const Node* mention :
         syntax::Mentions(rebinds ? statement[1] : statement, parameter[0].symbol()))
      subject.Replace(mention->span, {symbol});
    if (rebinds) break;
  }
}

void DropScalarValues(Subject& subject) {
  for (const Use& use : subject.outline.Uses("R.Prim")) {
    const Node* given = use.call != nullptr ? Argument(subject, *use.call, 1, "value") : nullptr;
    if (given == nullptr) continue;
    const Node& value = ValueOf(*given);
    const Node& statement = *use.place.statement;
    const bool is_result = statement.kind == Kind::kFunction &&
                           statement[syntax::kReturnsPart].span.Contains(value.span);
    const bool only_describes =
        is_result || (statement.kind == Kind::kAnnotated && statement[1].span.Contains(value.span));
    if (const Node* parameter = ParameterOf(use)) {
      NameParameterAsSymbol(subject, use, *parameter, value);
    } else if (!only_describes) {
      subject.Refuse(given->span,
                     "a scalar's type has no value from TVM 0.26 on; assign the "
                     "scalar to the symbol's name, and use that");
      continue;
    }
    if (use.call->count > 2) {
      RemoveArgument(subject, *use.call, *given);
    } else {
      subject.Replace(given->span, {value.kind == Kind::kFloat ? "\"float64\"" : "\"int64\""});
    }
  }
}

/// Moves the `tir_vars` of calls among their arguments, and ahead of the outputs in their callees.
class ScalarMover {
 public:
  explicit ScalarMover(Subject& subject) : subject_(subject) {}

  void Add(const Use& use, size_t position) {
    const Node* given =
        use.call != nullptr ? Argument(subject_, *use.call, position, "tir_vars") : nullptr;
    if (given == nullptr) return;
    const Node& call = *use.call;
    const Node* scalars = &ValueOf(*given);
    const std::string_view maker = subject_.outline.PathOf(*scalars);
    if (scalars->kind == Kind::kCall && scalars->count == 2 &&
        (maker == "R.shape" || maker == "R.ShapeExpr"))
      scalars = &(*scalars)[1];
    if (scalars->kind == Kind::kNone || (IsSequence(*scalars) && scalars->count == 0))
      return RemoveArgument(subject_, call, *given);
    const Node* arguments = Argument(subject_, call, 1, "args");
    const Node* callee = CalleeOf(use);
    if (!IsSequence(*scalars) || arguments == nullptr || callee == nullptr) {
      return subject_.Refuse(given->span,
                             "TVM 0.26 removed `tir_vars`; add the scalars to the arguments, and "
                             "move them ahead of the outputs in the callee");
    }
    RemoveArgument(subject_, call, *given);
    callee_names_.insert(&ValueOf(call[1]));
    const Move move{Append(ValueOf(*arguments), *scalars), scalars->count};
    if (moves_.try_emplace(callee, move).first->second != move) {
      subject_.Refuse(given->span,
                      "another call gives this function other inputs, so no order of "
                      "its parameters suits both; copy the function");
    }
  }

  void ReorderCallees() {
    for (const auto& [callee, move] : moves_) {
      const auto [inputs, scalars] = move;
      const std::span<const Node> parameters = (*callee)[syntax::kParametersPart].children();
      if (inputs + scalars >= parameters.size()) continue;
      RefuseOtherUses(*callee);
      Rotate(parameters, inputs, scalars);
      const Node& decorator = (*callee)[syntax::kDecoratorsPart].back();
      const Node* hidden =
          decorator.kind == Kind::kCall ? Keyword(subject_, decorator, "private") : nullptr;
      if (hidden != nullptr && ValueOf(*hidden).kind == Kind::kTrue) continue;
      const Node& name = (*callee)[syntax::kNamePart];
      subject_.Note(name.span, fmt::format("`{}` now takes its scalars before its outputs; change "
                                           "any caller outside this module",
                                           subject_.Spelling(name)));
    }
  }

 private:
  /// How many inputs a call has, and how many scalars.
  using Move = std::pair<size_t, size_t>;

  void RefuseOtherUses(const Node& callee) {
    const std::vector<const Node*> path = syntax::PathTo(subject_.tree.root(), callee.span);
    const auto module = std::ranges::find(path.rbegin(), path.rend(), Kind::kClass, &Node::kind);
    syntax::Walk(**module, [&](const Node& node) {
      if (node.kind == Kind::kAttribute && node[0].kind == Kind::kName &&
          node[1].symbol() == callee[syntax::kNamePart].symbol() &&
          !callee_names_.contains(&node) && subject_.outline.PathOf(node).empty()) {
        subject_.Refuse(
            node.span, fmt::format("`tir_vars` elsewhere needs the parameters of `{}` in another "
                                   "order than this use does; give this use a copy of the function",
                                   subject_.Spelling(node[1])));
      }
      return true;
    });
  }

  /// What follows a parameter and its comma, if that ends the line: nothing, or a comment.
  [[nodiscard]] std::optional<Span> RestOfLine(const Node& parameter) const {
    const std::string_view text = subject_.tree.source().text();
    const size_t next = text.find_first_not_of(" \t,", parameter.span.end);
    if (text[next] != '#' && text[next] != '\r' && text[next] != '\n') return std::nullopt;
    return Span{static_cast<uint32_t>(text.find_last_not_of(" \t", next - 1) + 1),
                static_cast<uint32_t>(text.find_first_of("\r\n", next))};
  }

  /// Moves the last `scalars` parameters to `first`, each with the comment at the end of its line.
  void Rotate(std::span<const Node> parameters, size_t first, size_t scalars) {
    const auto rest_of = [&](const Node& parameter) {
      return RestOfLine(parameter).value_or(Span{parameter.span.end, parameter.span.end});
    };
    const auto has_comment = [&](Span span) {
      return subject_.Text(span).find('#') != std::string_view::npos;
    };
    const std::span<const Node> moved = parameters.subspan(first);
    bool fits =
        first == 0 || !has_comment({rest_of(parameters[first - 1]).end, moved.front().span.begin});
    Pieces pieces;
    for (size_t i = 0; i < moved.size(); ++i) {
      if (i > 0) {
        const Span gap{rest_of(moved[i - 1]).end, moved[i].span.begin};
        fits = fits && !has_comment(gap);
        pieces.emplace_back(gap);
      }
      const Node& arriving = moved[(i + moved.size() - scalars) % moved.size()];
      pieces.insert(pieces.end(),
                    {arriving.span, Span{moved[i].span.end, rest_of(moved[i]).begin}});
      if (!has_comment(rest_of(arriving))) continue;
      fits = fits && RestOfLine(moved[i]).has_value();
      pieces.emplace_back(rest_of(arriving));
    }
    const Span whole{moved.front().span.begin, rest_of(moved.back()).end};
    if (fits) return subject_.Replace(whole, std::move(pieces));
    subject_.Refuse(whole,
                    "these parameters must change places, and their comments cannot follow; give "
                    "each a line, with its comment at the end");
  }

  /// The methods of any other class are migrated each for itself, so they must not depend on one
  /// another's edits.
  [[nodiscard]] bool IsModule(const Node& node) const {
    return node.kind == Kind::kClass &&
           std::ranges::any_of(node[syntax::kDecoratorsPart].children(),
                               [&](const Node& decorator) {
                                 const std::string_view path = subject_.outline.PathOf(decorator);
                                 return path == "I.ir_module" || path == "R.rewriter";
                               });
  }

  /// The `def` of `cls.f` in the module around the call, or null.
  [[nodiscard]] const Node* CalleeOf(const Use& use) const {
    const Node& name = ValueOf((*use.call)[1]);
    if (name.kind != Kind::kAttribute) return nullptr;
    const Node* callee = nullptr;
    for (const Node* around : syntax::PathTo(subject_.tree.root(), name.span)) {
      if (!IsModule(*around)) continue;
      for (const Node& member : around->back().children()) {
        if (member.kind == Kind::kFunction && member[syntax::kDecoratorsPart].count > 0 &&
            member[syntax::kNamePart].symbol() == name[1].symbol())
          callee = &member;
      }
    }
    return callee;
  }

  /// Returns how many arguments there were.
  size_t Append(const Node& arguments, const Node& scalars) {
    Pieces added;
    for (const Node& scalar : scalars.children()) added.insert(added.end(), {", ", scalar.span});
    const bool is_call =
        arguments.kind == Kind::kCall && subject_.outline.PathOf(arguments) == "R.tuple";
    if (!IsSequence(arguments) && !is_call) {
      added.insert(added.begin(), {"(", arguments.span});
      added.emplace_back(")");
      subject_.Replace(arguments.span, std::move(added));
      return 1;
    }
    const size_t count = arguments.count - (is_call ? 1 : 0);
    const bool is_tuple = arguments.kind == Kind::kTuple;
    const uint32_t close = arguments.span.end - 1;
    if (count == 0) {
      added.erase(added.begin());
      if (is_tuple && scalars.count == 1) added.emplace_back(",");
      subject_.Insert(close, std::move(added));
      return 0;
    }
    const uint32_t end = Whole(subject_, arguments, arguments.back()).end;
    // The comma of `(x,)` has done its work.
    subject_.Replace({end, is_tuple && count == 1 && end + 1 == close ? close : end},
                     std::move(added));
    return count;
  }

  Subject& subject_;
  std::map<const Node*, Move> moves_;
  /// The `cls.f` of each call that has `tir_vars`.
  std::set<const Node*> callee_names_;
};

void MoveScalars(Subject& subject) {
  constexpr auto kCallers = std::to_array<std::pair<std::string_view, size_t>>({
      {"R.call_tir", 3},
      {"R.call_tir_inplace", 4},
      {"R.call_tir_with_grad", 5},
      {"R.dist.call_tir", 3},
      {"R.dist.call_tir_local_view", 3},
  });
  ScalarMover mover(subject);
  for (const auto& [path, position] : kCallers) {
    for (const Use& use : subject.outline.Uses(path)) mover.Add(use, position);
  }
  mover.ReorderCallees();
}

/// `x.ndim`, `x.dtype.bits` and `x.shape[i]` of a tensor were calls of operators.
void SpellInspections(Subject& subject) {
  if (HasUnifiedTypes(subject.from)) return;
  for (const auto& [span, owner] : subject.facts.for_edits->owners) {
    const std::vector<const Node*> path = syntax::PathTo(subject.tree.root(), span);
    const Node& attribute = *path.back();
    if (attribute.kind != Kind::kAttribute || owner->ty.As<ir::TensorType>() == nullptr) continue;
    const Node& outer = *path[path.size() - 2];
    std::string property(subject.Spelling(attribute[1]));
    Pieces operands{attribute[0].span};
    const Node* whole = &outer;
    if (property == "dtype" && outer.kind == Kind::kAttribute) {
      const std::string_view part = subject.Spelling(outer[1]);
      property = fmt::format("dtype_{}", part == "type_code" ? "code" : part);
    } else if ((property == "shape" || property == "strides") && outer.kind == Kind::kSubscript) {
      property = property == "shape" ? "shape_i" : "stride_i";
      operands.insert(operands.end(), {", ", outer[1].span});
    } else if (property == "ndim" || property == "byte_offset" || property == "elem_offset") {
      whole = &attribute;
    } else {
      continue;
    }
    const std::string_view relax = subject.outline.AliasOf("R", span.begin);
    operands.insert(operands.begin(), fmt::format("{}.emit_with_ty(\"relax.inspect.tensor_{}\", [",
                                                  relax.empty() ? "R" : relax, property));
    operands.emplace_back("])");
    subject.Replace(whole->span, std::move(operands));
  }
}

constexpr auto kSteps = std::to_array<Step>({
    {"void", k26, "Relax's dtype `\"void\"` becomes `None`.", SpellOpenDTypes,
     Step::Kind::kMeaning},
    {"prim-values", k26, R"(The parameter `p: R.Prim(value="n")` becomes `n: R.Prim("int64")`.)",
     DropScalarValues},
    {"tir-vars", k26,
     "`tir_vars` join the call's arguments, and the callee's scalars move ahead of its outputs.",
     MoveScalars},
    {"inspections", k26, "A tensor's `x.shape[i]`, `x.ndim` and the like become operator calls.",
     SpellInspections},
});

}  // namespace

std::span<const Step> RelaxSteps() { return kSteps; }

}  // namespace tvmscript::migrate
