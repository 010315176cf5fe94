#include "slices.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "editing.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/ir/walk.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::migrate {
namespace {

using syntax::Kind;

constexpr std::string_view kNoVector =
    "a slice is no vector from TVM 0.27 on; index with `T.Ramp(start, step, lanes)`";

/// Whether the text has a name whose value the IR has absorbed, such as a captured constant.
bool HasAbsorbedName(Subject& subject, const Node& slice, const ir::Expr& index) {
  bool found = false;
  syntax::ForEachMention(slice, [&](const Node& name) {
    const auto is_it = [&](const ir::Var& var) { return var.name == subject.Spelling(name); };
    found = found || (subject.outline.PathOf(name).empty() && !ir::UsesVar(index, is_it));
  });
  return found;
}

std::span<const Node> IndicesOf(const Node& subscript) {
  return subscript[1].kind == Kind::kTuple ? subscript[1].children() : std::span(&subscript[1], 1);
}

/// The number of lanes of a slice with the step 1, if its text has it. Else empty.
Pieces WrittenLanes(const Subject& subject, const Node& subscript, size_t axis) {
  const Node& lower = IndicesOf(subscript)[axis][0];
  const Node& upper = IndicesOf(subscript)[axis][1];
  const bool from_zero = !lower.present() || (lower.kind == Kind::kInteger && lower.integer() == 0);
  if (from_zero && upper.present()) return {upper.span};
  if (from_zero) return {subscript[0].span, fmt::format(".shape[{}]", axis)};
  if (upper.kind == Kind::kBinary && upper.op == syntax::Op::kAdd &&
      subject.Text(upper[0].span) == subject.Text(lower.span))
    return {upper[1].span};
  return {};
}

/// The number of lanes, in terms of the constants that the slice names. Empty if that is not known.
Pieces LanesOf(Subject& subject, const Node& subscript, size_t axis, const ir::Ramp& ramp) {
  const Node& slice = IndicesOf(subscript)[axis];
  if (ir::IsConstant(*ramp.stride, 1)) {
    if (Pieces written = WrittenLanes(subject, subscript, axis); !written.empty()) return written;
  }
  const auto* lanes = ramp.lanes.As<ir::IntImm>();
  if (lanes != nullptr && !HasAbsorbedName(subject, slice, ramp))
    return {std::to_string(lanes->value)};
  if (!ramp.base->Is<ir::IntImm>() || !ir::IsConstant(*ramp.stride, 1) || !slice[1].present())
    return {};
  Pieces difference{slice[1].span, " - "};
  for (Piece& piece : AsOperand(slice[0])) difference.push_back(std::move(piece));
  return difference;
}

/// Whether the call takes only values, so that a slice among them is a vector.
bool TakesValues(Subject& subject, const Node& call) {
  const std::string_view path = subject.outline.PathOf(call);
  if (path == "T.call_intrin" || path == "T.Cast" || path == "T.cast") return true;
  return path.starts_with("T.") && path.rfind('.') == 1 && path != "T.address_of" &&
         dialect::FindIntrinsic(path.substr(2)) != nullptr;
}

bool IsStore(const Node& node) {
  return (node.kind == Kind::kAssign || node.kind == Kind::kAugmented) &&
         node[0].kind == Kind::kSubscript;
}

/// Visits the slices that are vectors by their place: stored or given to an intrinsic, alone or as
/// an operand.
void ForEachUsedSlice(Subject& subject, const Node& function,
                      FunctionRef<void(const Node&)> visit) {
  const auto look = [&](const Node& node) {
    if (IsSliced(node)) visit(node);
    return node.kind == Kind::kBinary || node.kind == Kind::kUnary;
  };
  syntax::Walk(function, [&](const Node& node) {
    if (IsStore(node)) syntax::Walk(node.back(), look);
    if (node.kind == Kind::kCall && TakesValues(subject, node)) {
      for (const Node& argument : node.children().subspan(1)) syntax::Walk(argument, look);
    }
    return true;
  });
}

/// Whether `name` is a parameter of the prim_func, or is assigned a buffer in it.
bool IsBufferOf(Subject& subject, const Node& function, const Node& name) {
  const auto is_it = [&](const Node& node) {
    return node.kind == Kind::kName && name.kind == Kind::kName && node.symbol() == name.symbol();
  };
  bool found = std::ranges::any_of(function[syntax::kParametersPart].children(),
                                   [&](const Node& parameter) { return is_it(parameter[0]); });
  syntax::Walk(function, [&](const Node& node) {
    if (node.kind == Kind::kAssign && is_it(node[0]))
      found = found || subject.outline.PathOf(node.back()).ends_with("uffer");
    return !found && node.kind >= Kind::kBlock;
  });
  return found;
}

class RampWriter {
 public:
  explicit RampWriter(Subject& subject)
      : subject_(subject), is_required_(!HasSliceLoads(subject.to)) {}

  void WriteSeen() {
    for (const auto& [span, expr] : subject_.facts.for_edits->slice_loads) {
      const Node& subscript = syntax::NodeAt(subject_.tree.root(), span);
      if (subscript.kind != Kind::kSubscript || !done_.insert(&subscript).second) continue;
      const ir::List<ir::Expr>& indices = expr->To<ir::TensorLoad>().indices;
      const std::span<const Node> written = IndicesOf(subscript);
      for (size_t i = 0; i < std::min(written.size(), indices.size()); ++i) {
        if (written[i].kind != Kind::kSlice) continue;
        if (const auto* ramp = indices[i].As<ir::Ramp>()) {
          Write(written[i], LanesOf(subject_, subscript, i, *ramp), ramp->lanes->partial());
        } else if (const Pieces lanes = WrittenLanes(subject_, subscript, i);
                   is_required_ && !lanes.empty() && !written[i][2].present() &&
                   HasAbsorbedName(subject_, written[i][1], *indices[i])) {
          Write(written[i], lanes, /*may_be_one=*/true);
        } else {
          subject_.Replace(written[i].span, {Start(written[i])});
        }
      }
    }
  }

  /// An unknown value beside a slice keeps the evaluator from converting it.
  void WriteUnseen() {
    for (const eval::Definition& macro : subject_.facts.idle_macros) {
      ForEachUsedSlice(subject_, syntax::NodeAt(subject_.tree.root(), macro.span),
                       [&](const Node& subscript) {
                         if (done_.insert(&subscript).second) Refuse(subscript[1]);
                       });
    }
    for (const eval::Facts::Built& built : subject_.facts.built) {
      if (!built.ir->partial() || built.statement->kind != Kind::kFunction) continue;
      ForEachUsedSlice(subject_, *built.statement, [&](const Node& subscript) {
        if (IsBufferOf(subject_, *built.statement, subscript[0]) && done_.insert(&subscript).second)
          WriteByText(subscript);
      });
      ReportHandedOn(*built.statement);
    }
  }

 private:
  static Piece Start(const Node& slice) { return slice[0].present() ? Piece(slice[0].span) : "0"; }

  void Refuse(const Node& slice) { subject_.Refuse(slice.span, std::string(kNoVector)); }

  /// The slices that an unknown function gets, whose result is stored.
  void ReportHandedOn(const Node& function) {
    const auto look = [&](const Node& call) {
      if (call.kind != Kind::kCall || !subject_.outline.PathOf(call).empty()) return true;
      for (const Node& argument : call.children().subspan(1)) {
        if (IsSliced(argument) && IsBufferOf(subject_, function, argument[0]) &&
            done_.insert(&argument).second)
          subject_.Report(argument[1].span,
                          fmt::format("{}, unless this function takes a region", kNoVector));
      }
      return true;
    };
    syntax::Walk(function, [&](const Node& node) {
      if (IsStore(node)) syntax::Walk(node.back(), look);
      return node.kind >= Kind::kBlock;
    });
  }

  void WriteByText(const Node& subscript) {
    const std::span<const Node> indices = IndicesOf(subscript);
    const Node& slice = indices.back();
    if (std::ranges::count(indices, Kind::kSlice, &Node::kind) > 1 || slice.kind != Kind::kSlice ||
        slice[2].present())
      return Refuse(subscript[1]);
    Write(slice, WrittenLanes(subject_, subscript, indices.size() - 1), /*may_be_one=*/true);
  }

  /// A slice of one lane was a scalar, and `T.Ramp` rejects it.
  void Write(const Node& slice, const Pieces& lanes, bool may_be_one) {
    if (!is_required_ && (lanes.empty() || may_be_one)) return;
    if (lanes.empty()) return Refuse(slice);
    Pieces pieces{Dialect(subject_, "T", slice.span),
                  ".Ramp(",
                  Start(slice),
                  ", ",
                  slice[2].present() ? Piece(slice[2].span) : "1",
                  ", "};
    pieces.insert(pieces.end(), lanes.begin(), lanes.end());
    pieces.emplace_back(")");
    if (may_be_one && subject_.Text(slice.span).find("vscale(") == std::string_view::npos) {
      // Without `int`, a constant of TIR would make a choice at run time.
      pieces.emplace_back(" if int(");
      pieces.insert(pieces.end(), lanes.begin(), lanes.end());
      pieces.insert(pieces.end(), {") > 1 else ", Start(slice)});
    }
    subject_.Replace(slice.span, std::move(pieces));
  }

  Subject& subject_;
  bool is_required_;
  std::unordered_set<const Node*> done_;
};

}  // namespace

void SpellRamps(Subject& subject) {
  const bool is_required = !HasSliceLoads(subject.to);
  if (!is_required && HasMutableScalars(subject.from)) return;
  RampWriter writer(subject);
  writer.WriteSeen();
  if (is_required && HasSliceLoads(subject.from)) writer.WriteUnseen();
}

}  // namespace tvmscript::migrate
