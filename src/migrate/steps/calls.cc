// The calls and accesses of TIR whose arguments changed.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "editing.h"
#include "steps.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/walk.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::migrate {
namespace {

using syntax::Kind;
using enum dialect::Version;

/// Gives the arguments from `position` on the `names` of their parameters.
void NameArguments(Subject& subject, std::string_view path, size_t position,
                   std::span<const std::string_view> names) {
  for (const Use& use : subject.outline.Uses(path)) {
    for (size_t i = 0; use.call != nullptr && i < names.size(); ++i) {
      const Node* argument = Argument(subject, *use.call, position + i, "");
      if (argument == nullptr) break;
      subject.Insert(Whole(subject, *use.call, *argument).begin, {names[i], "="});
    }
  }
}

void NameBufferArguments(Subject& subject) {
  constexpr std::array<std::string_view, 5> kAfterOffset{"scope", "align", "offset_factor",
                                                         "buffer_type", "axis_separators"};
  for (const std::string_view path : {"T.Buffer", "T.buffer", "T.buffer_decl", "T.decl_buffer"})
    NameArguments(subject, path, 5, kAfterOffset);
  if (subject.from == k24)
    NameArguments(subject, "T.alloc_buffer", 2,
                  std::array<std::string_view, 2>{"scope", "annotations"});
}

void SpellReturns(Subject& subject) {
  for (const Use& use : subject.outline.Uses("T.ret")) {
    const Node& statement = *use.place.statement;
    const Node* value = use.call != nullptr ? Argument(subject, *use.call, 0, "val") : nullptr;
    const Node* whole = statement.kind == Kind::kExpression ? &statement[0] : nullptr;
    const bool is_evaluated = whole != nullptr && whole->kind == Kind::kCall && whole->count == 2 &&
                              &ValueOf((*whole)[1]) == use.call &&
                              subject.outline.PathOf(*whole) == "T.evaluate";
    if (value == nullptr || !(is_evaluated || (whole == use.call && use.place.is_tir()))) {
      subject.Refuse(use.name->span, "TVM 0.26 removed `T.ret`; write a `return`, or `T.Return`");
      continue;
    }
    const Span result = ValueOf(*value).span;
    if (use.place.reader != Reader::kPrimFunc) {
      subject.Replace(whole->span,
                      {Dialect(subject, "T", statement.span), ".Return(", result, ")"});
    } else if (subject.Text(whole->span).find_first_of("\r\n") == std::string_view::npos) {
      subject.Replace(whole->span, {"return ", result});
    } else if (!is_evaluated && use.call->count == 2 && value->kind != Kind::kKeyword) {
      subject.Replace(use.name->span, {"return "});
    } else {
      subject.Replace(whole->span, {"return (", result, ")"});
    }
  }
}

/// A keyword that 0.26 removed.
struct Dropped {
  std::string_view keyword;
  /// Empty if any value can go.
  std::string_view advice;
};

constexpr auto kDropped = std::to_array<Dropped>({
    {"is_size_var", ""},
    {"buffer_type", "give the strides yourself"},
    {"axis_separators", "flatten the buffer yourself"},
    {"input_axis_separators", "flatten the buffer yourself"},
});

void DropKeywords(Subject& subject) {
  for (const Use& use : subject.outline.Uses("T.SizeVar")) RenameTail(subject, *use.name, 1, "Var");
  for (const Dropped& row : kDropped) {
    if (!subject.tree.Find(row.keyword)) continue;
    for (const Outline::Name& name : subject.outline.names()) {
      if (name.path.find('.') != 1) continue;
      for (const Use& use : name.uses) {
        const Node* given =
            use.call != nullptr ? Keyword(subject, *use.call, row.keyword) : nullptr;
        if (given == nullptr) continue;
        const Node& value = (*given)[1];
        if (row.advice.empty() || value.kind == Kind::kNone || IsText(value, "") ||
            IsText(value, "default") || (IsSequence(value) && value.count == 0)) {
          RemoveArgument(subject, *use.call, *given);
        } else {
          subject.Refuse(given->span,
                         fmt::format("TVM 0.26 removed `{}`; {}", row.keyword, row.advice));
        }
      }
    }
  }
}

void RefuseMatchedAliases(Subject& subject) {
  for (const Use& use : subject.outline.Uses("T.match_buffer")) {
    const Node* data = use.call != nullptr ? Argument(subject, *use.call, 3, "data") : nullptr;
    if (data == nullptr || ValueOf(*data).kind == Kind::kNone) continue;
    subject.Refuse(data->span,
                   "`data` of `T.match_buffer` makes no alias from TVM 0.26 on; declare the alias "
                   "with `T.decl_buffer`");
  }
}

/// Nothing reads this attribute's value, and 0.26 alone rejects the null pointer that it was.
void ZeroReduceScopes(Subject& subject) {
  if (subject.to != k26) return;
  for (const Use& use : subject.outline.Uses("T.attr")) {
    if (use.call == nullptr) continue;
    const Node* key = Argument(subject, *use.call, 1, "attr_key");
    const Node* value = Argument(subject, *use.call, 2, "value");
    if (key != nullptr && value != nullptr && IsText(ValueOf(*key), "reduce_scope") &&
        subject.outline.PathOf(ValueOf(*value)) == "T.reinterpret")
      subject.Replace(ValueOf(*value).span, {"0"});
  }
}

void FitConstructors(Subject& subject) {
  RenameKeyword(subject, "T.Var", "dtype", "ty");
  RenameKeyword(subject, "T.SizeVar", "dtype", "ty");
  RenameKeyword(subject, "T.cast", "src", "value");
  for (const Use& use : subject.outline.Uses("T.Call")) {
    if (use.call == nullptr || HasUnifiedTypes(subject.from)) continue;
    // `tvm.ir.Call` means the same, but never took a dtype first.
    if (use.name->kind != Kind::kAttribute || subject.outline.PathOf((*use.name)[0]) != "T")
      continue;
    const Node* dtype = Argument(subject, *use.call, 0, "dtype");
    if (dtype == nullptr || Argument(subject, *use.call, 2, "args") == nullptr ||
        Keyword(subject, *use.call, "ret_ty") != nullptr)
      continue;
    RemoveArgument(subject, *use.call, *dtype);
    AppendArgument(subject, *use.call, {"ret_ty=", ValueOf(*dtype).span});
  }
}

void RenameMembers(Subject& subject) {
  for (const auto& [span, owner] : subject.facts.for_edits->owners) {
    const Node& attribute = syntax::NodeAt(subject.tree.root(), span);
    if (attribute.kind != Kind::kAttribute) continue;
    const Node& name = attribute[1];
    const std::string_view member = subject.Spelling(name);
    if (member == "dtype" && owner->is_prim()) subject.Replace(name.span, {"ty.dtype"});
    if (member == "struct_info" || member == "struct_info_") subject.Replace(name.span, {"ty"});
    if (member == "buffer" && owner->Is<ir::TensorLoad>() && subject.to >= k27)
      subject.Replace(name.span, {"source"});
  }
}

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

/// The number of lanes, in terms of the constants that the slice names. Empty if that is not known.
Pieces LanesOf(Subject& subject, const Node& subscript, size_t axis, const Node& slice,
               const ir::Ramp& ramp) {
  const Node& lower = slice[0];
  const Node& upper = slice[1];
  const bool from_zero = !lower.present() || (lower.kind == Kind::kInteger && lower.integer() == 0);
  if (ir::IsConstant(*ramp.stride, 1)) {
    if (from_zero && upper.present()) return {upper.span};
    if (from_zero) return {subscript[0].span, fmt::format(".shape[{}]", axis)};
    if (upper.kind == Kind::kBinary && upper.op == syntax::Op::kAdd &&
        subject.Text(upper[0].span) == subject.Text(lower.span))
      return {upper[1].span};
  }
  const auto* lanes = ramp.lanes.As<ir::IntImm>();
  if (lanes != nullptr && !HasAbsorbedName(subject, slice, ramp))
    return {std::to_string(lanes->value)};
  if (!ramp.base->Is<ir::IntImm>() || !ir::IsConstant(*ramp.stride, 1) || !upper.present())
    return {};
  Pieces difference{upper.span, " - "};
  for (Piece& piece : AsOperand(lower)) difference.push_back(std::move(piece));
  return difference;
}

/// A slice that is stored, alone or as an operand, is a vector whatever the macro is called with.
void RefuseStoredSlices(Subject& subject, const Node& macro, const std::set<const Node*>& done) {
  const auto look = [&](const Node& node) {
    if (IsSliced(node) && !done.contains(&node))
      subject.Refuse(node[1].span, std::string(kNoVector));
    return node.kind == Kind::kBinary || node.kind == Kind::kUnary;
  };
  syntax::Walk(macro, [&](const Node& node) {
    if ((node.kind == Kind::kAssign || node.kind == Kind::kAugmented) &&
        node[0].kind == Kind::kSubscript)
      syntax::Walk(node.back(), look);
    return true;
  });
}

/// A slice lost its operators in 0.25, and is no value at all from 0.27 on.
void SpellRamps(Subject& subject) {
  const bool is_required = !HasSliceLoads(subject.to);
  if (!is_required && HasMutableScalars(subject.from)) return;
  std::set<const Node*> done;
  for (const auto& [span, expr] : subject.facts.for_edits->slice_loads) {
    const Node& subscript = syntax::NodeAt(subject.tree.root(), span);
    if (subscript.kind != Kind::kSubscript || !done.insert(&subscript).second) continue;
    const ir::List<ir::Expr>& indices = expr->To<ir::TensorLoad>().indices;
    const std::span<const Node> written =
        subscript[1].kind == Kind::kTuple ? subscript[1].children() : std::span(&subscript[1], 1);
    for (size_t i = 0; i < std::min(written.size(), indices.size()); ++i) {
      const Node& slice = written[i];
      if (slice.kind != Kind::kSlice) continue;
      const Piece start = slice[0].present() ? Piece(slice[0].span) : "0";
      const auto* ramp = indices[i].As<ir::Ramp>();
      if (ramp == nullptr) {
        subject.Replace(slice.span, {start});
        continue;
      }
      Pieces pieces = LanesOf(subject, subscript, i, slice, *ramp);
      if (pieces.empty()) {
        if (is_required) subject.Refuse(slice.span, std::string(kNoVector));
        continue;
      }
      pieces.insert(pieces.begin(), {Dialect(subject, "T", span), ".Ramp(", start, ", ",
                                     slice[2].present() ? Piece(slice[2].span) : "1", ", "});
      pieces.emplace_back(")");
      subject.Replace(slice.span, std::move(pieces));
    }
  }
  if (!is_required || subject.from >= k27) return;
  for (const eval::Definition& macro : subject.facts.idle_macros)
    RefuseStoredSlices(subject, syntax::NodeAt(subject.tree.root(), macro.span), done);
}

/// The load or store that the call at `span` was seen to make, or null.
const ir::Object* AccessAt(const Subject& subject, Span span) {
  const ir::Object* access = nullptr;
  for (const eval::Facts::Built& built : subject.facts.built) {
    ir::Walk(*built.ir, [&](const ir::Object& node) {
      if ((node.Is<ir::TensorLoad>() || node.Is<ir::BufferStore>()) && node.span() == span)
        access = &node;
      return access == nullptr;
    });
  }
  return access;
}

/// `A.vload(indices, dtype, predicate)` or `A.vstore(indices, value, predicate)`.
void SpellMaskedAccess(Subject& subject, const Node& call, bool is_load) {
  const Node* mask = Argument(subject, call, 2, "predicate");
  if (mask == nullptr) return;
  const ir::Object* access = AccessAt(subject, call.span);
  if (access == nullptr) {
    if (subject.from >= k27) return;
    return subject.Refuse(mask->span,
                          "TVM 0.27 removed a buffer's `predicate`; if this is a buffer, write "
                          "`T.masked_load` or `T.masked_store`");
  }
  if (ValueOf(*mask).kind == Kind::kNone) return RemoveArgument(subject, call, *mask);
  const Node* indices = Argument(subject, call, 0, "begin");
  const Node* value = is_load ? nullptr : Argument(subject, call, 1, "value");
  const auto* load = access->As<ir::TensorLoad>();
  const std::string dtype =
      load != nullptr && !load->dtype().is_unknown() ? load->dtype().Name() : "";
  if (indices == nullptr || (is_load ? dtype.empty() : value == nullptr)) {
    return subject.Refuse(
        mask->span, "TVM 0.27 removed `predicate`; write `T.masked_load` or `T.masked_store`");
  }
  Pieces pieces{Dialect(subject, "T", call.span)};
  if (is_load) {
    pieces.insert(pieces.end(), {fmt::format(".masked_load(\"{}\", ", dtype), call[0][0].span});
  } else {
    pieces.insert(pieces.end(), {".masked_store(", call[0][0].span, ", ", ValueOf(*value).span});
  }
  const Node& list = ValueOf(*indices);
  for (const Node& index : IsSequence(list) ? list.children() : std::span(&list, 1))
    pieces.insert(pieces.end(), {", ", index.span});
  pieces.insert(pieces.end(), {", ", ValueOf(*mask).span, ")"});
  subject.Replace(call.span, std::move(pieces));
}

void SpellMaskedAccesses(Subject& subject) {
  if ((subject.facts.built.empty() && subject.facts.idle_macros.empty()) ||
      (!subject.tree.Find("vload") && !subject.tree.Find("vstore")))
    return;
  syntax::Walk(subject.tree.root(), [&](const Node& node) {
    if (node.kind != Kind::kCall || node[0].kind != Kind::kAttribute) return true;
    const std::string_view method = subject.Spelling(node[0][1]);
    if (method == "vload" || method == "vstore")
      SpellMaskedAccess(subject, node, method == "vload");
    return true;
  });
}

constexpr Step::Kind kMeaning = Step::Kind::kMeaning;

constexpr auto kSteps = std::to_array<Step>({
    {"buffer-arguments", k25, "A buffer's `scope` and later arguments get their keywords.",
     NameBufferArguments, kMeaning},
    {"slices", k25,
     "The vector `A[i : i + 4]` becomes `A[T.Ramp(i, 1, 4)]`; if it is from 0.25 or 0.26, only for "
     "0.27.",
     SpellRamps},
    {"return", k26, "`T.ret(x)` becomes `return x`.", SpellReturns},
    {"dropped-keywords", k26,
     "`is_size_var=` goes, as do `buffer_type=` and `axis_separators=` if they are the default.",
     DropKeywords},
    {"matched-aliases", k26, "Refuses `T.match_buffer(..., data=p)`.", RefuseMatchedAliases,
     kMeaning},
    {"reduce-scopes", k26, "The null pointer of a `\"reduce_scope\"` becomes `0`, only for 0.26.",
     ZeroReduceScopes},
    {"constructors", k26,
     "`T.Call(dtype, op, args)` becomes `T.Call(op, args, ret_ty=dtype)`; `T.Var` takes `ty=`.",
     FitConstructors},
    {"members", k26, "A scalar's `.dtype` becomes `.ty.dtype`, and `.struct_info` becomes `.ty`.",
     RenameMembers},
    {"masks", k27,
     "`vload` and `vstore` with a `predicate` become `T.masked_load` and `T.masked_store`.",
     SpellMaskedAccesses},
});

}  // namespace

std::span<const Step> CallSteps() { return kSteps; }

}  // namespace tvmscript::migrate
