// The calls and accesses of TIR whose arguments changed.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "editing.h"
#include "slices.h"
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
    if (use.call == nullptr || Argument(subject, *use.call, position, "") == nullptr) continue;
    const Node& call = *use.call;
    const auto is_unnamed = [](const Node& argument) {
      return argument.kind != Kind::kKeyword && argument.kind != Kind::kDoubleStarred;
    };
    const std::span<const Node> rest = call.children().subspan(1 + position);
    const auto count = static_cast<size_t>(std::ranges::count_if(rest, is_unnamed));
    const auto is_given = [&](std::string_view name) { return Keyword(subject, call, name); };
    if (count > names.size() || std::ranges::count(rest, Kind::kStarred, &Node::kind) > 0 ||
        std::ranges::any_of(names.first(count), is_given)) {
      subject.Refuse(rest[0].span, "the parameters from here on have moved; pass them by name");
      continue;
    }
    for (size_t i = 0; i < count; ++i)
      subject.Insert(Whole(subject, call, rest[i]).begin, {names[i], "="});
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

/// The loads and stores that were built, by their places.
class Accesses {
 public:
  explicit Accesses(const Subject& subject) {
    for (const eval::Facts::Built& built : subject.facts.built) {
      ir::Walk(*built.ir, [&](const ir::Object& node) {
        if (node.Is<ir::TensorLoad>() || node.Is<ir::BufferStore>())
          by_place_.try_emplace({node.span().begin, node.span().end}, &node);
        return true;
      });
    }
  }

  /// Null if the call at `span` was not seen to make one.
  [[nodiscard]] const ir::Object* At(Span span) const {
    const auto found = by_place_.find({span.begin, span.end});
    return found == by_place_.end() ? nullptr : found->second;
  }

 private:
  std::map<std::pair<uint32_t, uint32_t>, const ir::Object*> by_place_;
};

/// `A.vload(indices, dtype, predicate)` or `A.vstore(indices, value, predicate)`.
void SpellMaskedAccess(Subject& subject, const Accesses& accesses, const Node& call, bool is_load) {
  const Node* mask = Argument(subject, call, 2, "predicate");
  if (mask == nullptr) return;
  const ir::Object* access = accesses.At(call.span);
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
  const Accesses accesses(subject);
  syntax::Walk(subject.tree.root(), [&](const Node& node) {
    if (node.kind != Kind::kCall || node[0].kind != Kind::kAttribute) return true;
    const std::string_view method = subject.Spelling(node[0][1]);
    if (method == "vload" || method == "vstore")
      SpellMaskedAccess(subject, accesses, node, method == "vload");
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
