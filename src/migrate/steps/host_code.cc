// The steps for the ordinary Python around the definitions.

#include <algorithm>
#include <array>
#include <optional>

#include "migrate/host/bindings.h"
#include "migrate/host/moves.h"
#include "migrate/host/names.h"
#include "steps.h"
#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::migrate {
namespace {

using dialect::Version;
using syntax::Kind;
using syntax::Node;
using enum dialect::Version;

/// A keyword of the callees under `callee`, which is named as in 0.26.
struct Keyword {
  Version release;
  std::string_view callee;
  std::string_view name;
  /// Empty if it is gone.
  std::string_view renamed;
  std::string_view advice = {};
  /// Its index as a positional argument, if it is gone and others may take its place.
  uint32_t position = 0;
};

constexpr std::string_view kScalars =
    "pass the scalars among the arguments, and move the callee's ahead of its outputs";

constexpr auto kKeywords = std::to_array<Keyword>({
    {k26, "tvm", "out_sinfo", "out_ty"},
    {k26, "tvm", "sinfo_args", "ty_args"},
    {k26, "tvm", "ret_struct_info", "ret_ty"},
    {k26, "tvm.relax", "struct_info", "ty"},
    {k26, "tvm.relax", "tensor_sinfo", "tensor_ty"},
    {k26, "tvm.relax", "check_struct_info", "check_ty"},
    {k26, "tvm.relax", "include_struct_info_annotations", "include_ty_annotations"},
    {k26, "tvm.relax.analysis", "sinfo", "ty"},
    {k26, "tvm.tirx.Var", "dtype", "ty"},
    {k26, "tvm.tirx.expr.Var", "dtype", "ty"},
    {k26, "tvm.relax.call_tir", "tir_vars", "", kScalars, 3},
    {k26, "tvm.relax.op.call_tir", "tir_vars", "", kScalars, 3},
    {k26, "tvm", "tir_vars", "", kScalars},
    {k26, "tvm.ir.PrimType", "value", "", "give only the dtype", 1},
    {k26, "tvm.tirx.PrimFunc", "buffer_map", "", "make the buffers the parameters", 3},
    {k26, "tvm.tirx.decl_buffer", "buffer_type", "", "do without it", 9},
    {k26, "tvm", "axis_separators", "", "do without it"},
    {k27, "tvm.tirx.BufferLoad", "predicate", "", "use a masked load", 2},
    {k27, "tvm.tirx.BufferStore", "predicate", "", "use a masked store", 3},
});

/// An attribute or method of TVM's objects.
struct Member {
  Version release;
  std::string_view name;
  /// Empty if it is gone.
  std::string_view renamed;
  /// The class, if only one has it.
  std::string_view owner = {};
};

constexpr auto kMembers = std::to_array<Member>({
    {k24, "get_block", "get_sblock", "Schedule"},
    {k26, "struct_info", "ty"},
    {k26, "struct_info_", "ty"},
    {k26, "ret_struct_info", "ret_ty"},
    {k26, "sinfo_args", "ty_args"},
    {k26, "tensor_sinfo", "tensor_ty"},
    {k26, "has_struct_info", "has_ty"},
    {k26, "buffer_map", ""},
    {k26, "set_axis_separator", ""},
});

/// A class that `isinstance` can no longer test for.
struct FormerClass {
  Version release;
  std::string_view name;
  std::string_view advice;
};

constexpr auto kFormerClasses = std::to_array<FormerClass>({
    {k26, "tvm.tirx.Buffer", "call `tvm.tirx.is_buffer_var`"},
    {k27, "tvm.tirx.BufferLoad", "test for `tvm.ir.TensorLoad`"},
    {k27, "tvm.tirx.BufferRegion", "test for `tvm.ir.TensorRegion`"},
});

std::string Quote(std::string_view text) { return "`" + std::string(text) + "`"; }

/// Whether it is a call of `I`, `T` or `R`, whose own arguments the other steps see to.
bool CallsDialect(Subject& subject, const Node& node) {
  if (node.kind != Kind::kCall) return false;
  const std::string_view path = subject.outline.PathOf(node);
  return path.size() > 1 && path[1] == '.';
}

/// Visits the nodes outside the functions and macros of TVMScript, wherever `visit` returns true.
void WalkHostCode(const Subject& subject, const Node& parent, const auto& visit) {
  for (const Node& node : parent.children()) {
    if (node.count == 0 || (node.kind == Kind::kFunction && LooksLikeScript(subject.tree, node)))
      continue;
    if (visit(node)) WalkHostCode(subject, node, visit);
  }
}

std::string Dropped(Version release, const std::string& what, std::string_view advice) {
  return "TVM " + dialect::Name(release) + " dropped " + what + "; " + std::string(advice);
}

void MoveKeyword(Subject& subject, const Node& call, const Node& keyword) {
  const std::string_view name = subject.Spelling(keyword[0]);
  for (const Keyword& row : kKeywords) {
    if (row.name != name || row.release > subject.to) continue;
    const std::string what = Quote(std::string(name) + "=");
    if (subject.meanings.IsSurelyTvm(call[0])) {
      if (!host::IsUnder(host::Follow(subject.meanings.Of(call[0]), {k26, k26}).name, row.callee))
        continue;
      if (row.renamed.empty())
        return subject.Report(keyword.span, Dropped(row.release, what, row.advice));
      return subject.Replace(keyword[0].span, {row.renamed});
    }
    if (row.callee == "tvm" && !row.renamed.empty() && !subject.meanings.IsDefined(name)) {
      return subject.Report(keyword[0].span, "the callee is not known; if " + what +
                                                 " goes to TVM, write " +
                                                 Quote(std::string(row.renamed) + "="));
    }
  }
}

/// A positional argument that would now fill another parameter.
void CheckPositions(Subject& subject, const Node& call) {
  const auto given = std::ranges::count_if(call.children().subspan(1), [](const Node& argument) {
    return argument.kind != Kind::kKeyword && argument.kind != Kind::kDoubleStarred;
  });
  const std::string written = given < 2 ? "" : subject.meanings.Of(call[0]);
  if (written.empty()) return;
  const std::string callee = host::Follow(written, {k26, k26}).name;
  for (const Keyword& row : kKeywords) {
    const bool is_older = subject.latest < row.release || callee != written;
    if (row.callee == callee && row.position > 0 && given > row.position && is_older &&
        row.release <= subject.to) {
      subject.Report(call[row.position + 1].span,
                     Dropped(row.release, "this parameter, " + Quote(row.name), row.advice));
    }
  }
}

/// From 0.26, "void" is a dtype like any other.
void MoveUnknownDtype(Subject& subject, const Node& call) {
  for (const Node& argument : call.children()) {
    const bool is_named = argument.kind == Kind::kKeyword;
    const Node& value = is_named ? argument[1] : argument;
    if (value.kind != Kind::kString || value.string() != "void" ||
        (is_named && !subject.Spelling(argument[0]).ends_with("dtype")))
      continue;
    const std::string callee =
        subject.meanings.IsSurelyTvm(call[0]) ? subject.meanings.Of(call[0]) : "";
    const bool is_relax = host::IsUnder(callee, "tvm.relax");
    const bool is_dtype = is_relax && (is_named || callee.ends_with(".TensorType"));
    if (callee.ends_with(".TensorStructInfo") || (is_dtype && subject.latest < k26)) {
      subject.Replace(value.span, {"None"});
    } else if (subject.from < k26 && (is_relax || (is_named && callee.empty()))) {
      subject.Report(value.span,
                     "`\"void\"` leaves no dtype open from TVM 0.26 on; if it does so for Relax "
                     "here, write `None`");
    }
  }
}

void CheckClass(Subject& subject, const Node& type) {
  if (type.kind == Kind::kTuple || type.kind == Kind::kBinary) {
    for (const Node& item : type.children()) CheckClass(subject, item);
    return;
  }
  const std::string name = host::Follow(subject.meanings.Of(type), {k26, k26}).name;
  for (const FormerClass& row : kFormerClasses) {
    if (row.name == name && row.release <= subject.to)
      subject.Report(type.span, Dropped(row.release, "the class " + Quote(name), row.advice));
  }
}

void MoveKeywords(Subject& subject) {
  if (!subject.tree.Find("tvm")) return;
  const bool imports_tvm = host::ImportsTvm(subject.tree, subject.outline.imports);
  WalkHostCode(subject, subject.tree.root(), [&](const Node& call) {
    if (call.kind != Kind::kCall || CallsDialect(subject, call)) return true;
    for (const Node& argument : call.children()) {
      if (argument.kind == Kind::kKeyword) MoveKeyword(subject, call, argument);
    }
    if (!imports_tvm) return true;
    CheckPositions(subject, call);
    MoveUnknownDtype(subject, call);
    if (call.count == 3 && subject.Text(call[0].span) == "isinstance") CheckClass(subject, call[2]);
    return true;
  });
}

void MoveMembers(Subject& subject) {
  const auto is_spelt = [&](const Member& row) { return subject.tree.Find(row.name).has_value(); };
  if (!subject.tree.Find("tvm") || std::ranges::none_of(kMembers, is_spelt)) return;
  WalkHostCode(subject, subject.tree.root(), [&](const Node& node) {
    if (node.kind != Kind::kAttribute) return true;
    const auto* row = std::ranges::find(kMembers, subject.Spelling(node[1]), &Member::name);
    if (row == kMembers.end() || row->release > subject.to || subject.meanings.IsInModule(node))
      return true;
    if (!row->owner.empty() && subject.meanings.IsInstance(node[0], row->owner)) {
      subject.Replace(node[1].span, {row->renamed});
    } else if (row->renamed.empty()) {
      subject.Report(node[1].span, Dropped(row->release, "the member " + Quote(row->name),
                                           "if this is an object of TVM, do without it"));
    } else {
      subject.Report(node[1].span, "the type before " + Quote("." + std::string(row->name)) +
                                       " is not known; if it is TVM's, write " +
                                       Quote("." + std::string(row->renamed)));
    }
    return true;
  });
}

/// `mock.patch("tvm.tir.Schedule")`. Registered functions have such names too, and keep them.
void CheckImportedString(Subject& subject, const Node& call) {
  static constexpr auto kImporters = std::to_array<std::string_view>(
      {"__import__", "import_module", "importorskip", "patch", "setattr"});
  if (call.count < 2 || call[1].kind != Kind::kString || !call[1].string().starts_with("tvm."))
    return;
  const Node* callee = syntax::LastName(call[0]);
  if (callee == nullptr || std::ranges::count(kImporters, subject.Spelling(*callee)) == 0) return;
  const auto [name, problem] = host::Follow(call[1].string(), {subject.latest, subject.to});
  if (!problem.empty())
    subject.Report(call[1].span, problem);
  else if (name != call[1].string())
    subject.Report(call[1].span, "this string names something that moved; write " + Quote(name) +
                                     ", and check what uses it");
}

/// The children of `node` that stand where a key or an operator's name would.
std::span<const Node> KeyPlaces(const Subject& subject, const Node& node) {
  static constexpr auto kTakers = std::to_array<std::string_view>(
      {"Call", "call_intrin", "get", "get_attr", "get_global_func", "register_intrin_lowering",
       "register_op_attr", "with_attr", "without_attr"});
  if (node.kind == Kind::kPair) return node.children().first(1);
  if (node.kind == Kind::kSubscript && subject.Text(node[0].span).ends_with("attrs"))
    return node.children().last(1);
  const Node* callee = node.kind == Kind::kCall ? syntax::LastName(node[0]) : nullptr;
  if (callee == nullptr || std::ranges::count(kTakers, subject.Spelling(*callee)) == 0) return {};
  return node.children().subspan(1);
}

void MoveKey(Subject& subject, const Node& string) {
  const std::string_view key = string.string();
  const std::optional<std::string> moved = host::FollowKey(key, subject.to);
  if (!moved) return;
  const size_t start = subject.Text(string.span).find(key);
  if (start == std::string_view::npos)
    return subject.Report(string.span,
                          "this key is not spelt in one piece; write " + Quote(*moved));
  const auto begin = static_cast<uint32_t>(string.span.begin + start);
  subject.Replace({begin, static_cast<uint32_t>(begin + key.size())}, {*moved});
}

/// Code that asks for TVM's version spells each release's strings on purpose.
bool TestsVersion(const Subject& subject, const Node& node) {
  if (node.kind != Kind::kIf && node.kind != Kind::kConditional) return false;
  const Node& condition = node[node.kind == Kind::kIf ? 0 : 1];
  return subject.Text(condition.span).find("tvm.__version__") != std::string_view::npos;
}

void MoveStrings(Subject& subject) {
  const bool knows_tvm = subject.tree.Find("tvm").has_value();
  if (!knows_tvm && subject.text().find("tvm.") == std::string_view::npos) return;
  WalkHostCode(subject, subject.tree.root(), [&](const Node& node) {
    if (TestsVersion(subject, node)) return false;
    if (node.kind == Kind::kCall) CheckImportedString(subject, node);
    if (!knows_tvm) return true;
    if (CallsDialect(subject, node)) return false;
    if (node.kind == Kind::kString) MoveKey(subject, node);
    for (const Node& key : KeyPlaces(subject, node)) {
      if (key.kind != Kind::kString || !key.string().starts_with("tir.") ||
          host::FollowKey(key.string(), subject.to))
        continue;
      subject.Report(key.span,
                     "this string is not known; if it is a key or an operator of TVM, start it "
                     "with `tirx.`");
    }
    return node.kind != Kind::kFString;
  });
}

constexpr auto kSteps = std::to_array<Step>({
    {"python-names", k24,
     "Imports and names follow TVM's modules: `tvm.tir` becomes `tvm.tirx` or `tvm.s_tir`.",
     host::MoveNames},
    {"python-members", k24, "A schedule's `get_block` becomes `get_sblock`.", MoveMembers},
    {"python-strings", k24, "Keys such as `\"tir.noalias\"` change outside definitions too.",
     MoveStrings},
    {"python-keywords", k26, "Keywords such as `sinfo_args=` change outside definitions too.",
     MoveKeywords},
});

}  // namespace

std::span<const Step> HostCodeSteps() { return kSteps; }

}  // namespace tvmscript::migrate
