// The steps that give something another name, or say that it has none.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "editing.h"
#include "steps.h"
#include "tvmscript/base/error.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/dialect/target.h"
#include "tvmscript/eval/respelling.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::migrate {
namespace {

using dialect::Version;
using eval::Respelling;
using syntax::Kind;
using enum dialect::Version;

/// Extends `module` by a part of a dotted name. Our own package stands in for TVM's.
void Extend(std::string& module, std::string_view part) {
  module += module.empty() ? "" : ".";
  module += module.empty() && part == "tvmscript" ? "tvm" : part;
}

bool IsOldDialect(std::string_view module) {
  return module.starts_with("tvm.script.") &&
         std::ranges::count(eval::Respellings(), module, &Respelling::before) > 0;
}

/// Calls `visit` with each part of each imported name, and the dotted name up to it. `keeps` tells
/// whether the part is also the name that is bound.
void ForEachImportedPart(Subject& subject,
                         FunctionRef<void(const Node&, const std::string&, bool keeps)> visit) {
  for (const Node* statement : subject.outline.imports) {
    const bool is_from = statement->kind == Kind::kImportFrom;
    if (is_from && (*statement)[0].integer() != 0) continue;
    const auto follow = [&](std::string module, const Node& dotted, bool keeps) {
      for (const Node& part : dotted.children()) {
        Extend(module, subject.Spelling(part));
        visit(part, module, keeps);
      }
      return module;
    };
    const std::string source = is_from ? follow("", (*statement)[1], false) : "";
    for (const Node& alias : statement->children().subspan(is_from ? 2 : 0))
      follow(source, alias[0], is_from && !alias[1].present());
  }
}

void RenameImport(Subject& subject, const Node& part, std::string_view name, bool keeps) {
  subject.Replace(part.span, {name, keeps ? " as " : "", keeps ? subject.Spelling(part) : ""});
}

void RenameImports(Subject& subject) {
  if (subject.tree.Find("tir")) {
    ForEachImportedPart(subject, [&](const Node& part, const std::string& module, bool keeps) {
      if (IsOldDialect(module)) RenameImport(subject, part, "tirx", keeps);
    });
    for (const Outline::Name& name : subject.outline.names()) {
      if (name.path != "T" && !name.path.starts_with("T.")) continue;
      for (const Use& use : name.uses) {
        for (const Node* node = use.name; node->kind == Kind::kAttribute; node = &(*node)[0]) {
          if (subject.Spelling((*node)[1]) == "tir" && subject.outline.PathOf(*node) == "T")
            subject.Replace((*node)[1].span, {"tirx"});
        }
      }
    }
  }
  constexpr std::string_view kPrinted = "# from tvm.script import tir";
  for (const Span comment : subject.tree.comments()) {
    const std::string_view text = subject.Text(comment);
    if (text.starts_with(kPrinted) && text.substr(kPrinted.size()).starts_with(" as "))
      subject.Insert(comment.begin + static_cast<uint32_t>(kPrinted.size()), {"x"});
  }
}

/// `T.old` to `T.new`, also where it is imported by its own name.
void RenameMember(Subject& subject, std::string_view before, std::string_view after) {
  const auto parts = static_cast<size_t>(std::ranges::count(before, '.'));
  bool is_imported = false;
  for (const Use& use : subject.outline.Uses(before))
    is_imported = !RenameTail(subject, *use.name, parts, after.substr(2)) || is_imported;
  if (!is_imported || after.find('.', 2) != std::string_view::npos) return;
  ForEachImportedPart(subject, [&](const Node& part, const std::string& module, bool keeps) {
    if (module.starts_with("tvm.script.") && module.ends_with(before.substr(1)))
      RenameImport(subject, part, after.substr(2), keeps);
  });
}

void RenameRelaxKeyword(Subject& subject, std::string_view before, std::string_view after) {
  before.remove_suffix(1);
  after.remove_suffix(1);
  if (!subject.tree.Find(before)) return;
  for (const Outline::Name& name : subject.outline.names()) {
    // Any other keyword of `R.call_packed` is an attribute.
    if (!name.path.starts_with("R.") || (name.path == "R.call_packed" && after != "ty_args"))
      continue;
    RenameKeyword(subject, name.path, before, after);
  }
}

/// A string stands for itself where the file has no name for `I`.
void MoveStringImm(Subject& subject) {
  for (const Use& use : subject.outline.Uses("T.StringImm")) {
    const std::string_view ir = subject.outline.AliasOf("I", use.name->span.begin);
    if (!ir.empty()) {
      subject.Replace(use.name->span, {ir, ".StringImm"});
    } else if (use.call != nullptr && use.call->count == 2 && use.place.reader != Reader::kHost) {
      subject.Replace(use.call->span, AsOperand(ValueOf((*use.call)[1])));
    } else {
      subject.Refuse(use.name->span, "`T.StringImm` is `I.StringImm` from TVM 0.27 on; import `I`");
    }
  }
}

/// In 0.27 these take no `dtype=`: a copy has it first, and the others have none.
void MoveDType(Subject& subject, std::string_view before, std::string_view after) {
  const bool is_copy = after == "T.s_tir.cp_async_raw";
  if (!is_copy && !after.starts_with("T.ptx.cp.")) return;
  for (const Use& use : subject.outline.Uses(before)) {
    const Node* dtype = use.call != nullptr ? Keyword(subject, *use.call, "dtype") : nullptr;
    if (dtype == nullptr) continue;
    RemoveArgument(subject, *use.call, *dtype);
    if (is_copy)
      subject.Insert(Whole(subject, *use.call, (*use.call)[1]).begin, {(*dtype)[1].span, ", "});
  }
}

/// What `kRelease` renames, each straight to the name that the target has for it.
template <Version kRelease>
void Rename(Subject& subject) {
  for (const Respelling& row : eval::Respellings()) {
    if (std::max(row.since, k24) != kRelease || row.kind != Respelling::Kind::kRenamed) continue;
    if (row.before.ends_with('=')) {
      RenameRelaxKeyword(subject, row.before, row.after);
    } else if (row.before == "T.StringImm") {
      MoveStringImm(subject);
    } else if (row.before[1] == '.' && row.before != "T.LetStmt" &&
               !subject.outline.Uses(row.before).empty()) {
      std::string_view name = row.after;
      for (const Respelling& later : eval::Respellings()) {
        if (later.before == name && later.since <= subject.to) name = later.after;
      }
      RenameMember(subject, row.before, name);
      MoveDType(subject, row.before, name);
    }
  }
}

void RenameBlockAllocations(Subject& subject) {
  RenameMember(subject, "T.alloc_buffer", "T.sblock_alloc_buffer");
}

bool IsOldKey(std::string_view text) {
  return text.starts_with("tir.") && text.find_first_of(". ", 4) == std::string_view::npos;
}

/// The keys that reach an attribute, wherever they are written, and those written in such a call.
void RenameKeys(Subject& subject) {
  std::vector<std::string_view> given;
  const auto rename = [&](const Node& key) {
    if (key.kind != Kind::kString || !IsOldKey(key.string())) return;
    ReplaceString(subject, key, fmt::format("tirx{}", key.string().substr(3)));
  };
  std::vector<Span> literal;
  for (const std::string_view path : {"T.func_attr", "T.block_attr", "T.sblock_attr", "T.attr"}) {
    for (const Use& use : subject.outline.Uses(path)) {
      if (use.call == nullptr || use.call->count < 2) continue;
      if (const Node* key = Argument(subject, *use.call, 1, "attr_key")) rename(ValueOf(*key));
      const Node& attributes = ValueOf((*use.call)[1]);
      if (attributes.kind != Kind::kDict) continue;
      for (const Node& pair : attributes.children()) rename(pair[0]);
      if (std::ranges::count(attributes.children(), Kind::kDoubleStarred, &Node::kind) == 0)
        literal.push_back(attributes.span);
    }
  }
  std::ranges::sort(literal, {}, &Span::begin);
  for (const eval::Facts::Text& text : subject.facts.texts) {
    if (IsOldKey(text.text) && (text.parameter == "attrs" || text.parameter == "annotations") &&
        !std::ranges::binary_search(literal, text.argument.begin, {}, &Span::begin))
      given.push_back(text.text);
  }
  if (given.empty()) return;
  syntax::Walk(subject.tree.root(), [&](const Node& node) {
    if (node.kind == Kind::kPair && node[0].kind == Kind::kString &&
        std::ranges::count(given, node[0].string()) > 0)
      rename(node[0]);
    return true;
  });
}

void RenameOperators(Subject& subject) {
  for (const std::string_view path : {"T.call_intrin", "T.Call"}) {
    for (const Use& use : subject.outline.Uses(path)) {
      if (use.call == nullptr) continue;
      for (const Node& argument : use.call->children().first(std::min(use.call->count, 3U))) {
        const Node& name = ValueOf(argument);
        if (name.kind != Kind::kString || !name.string().starts_with("tir")) continue;
        const auto* intrinsic = dialect::FindRegisteredIntrinsic(name.string(), subject.from);
        std::string renamed(name.string());
        if (intrinsic != nullptr) {
          renamed = RegisteredName(*intrinsic, subject.to);
        } else if (renamed.starts_with("tir.")) {
          renamed.insert(3, "x");
        }
        if (renamed != name.string()) ReplaceString(subject, name, renamed);
      }
    }
  }
}

std::string AsPython(const ir::Object& value) {
  if (const auto* flag = value.As<ir::Bool>()) return flag->value ? "True" : "False";
  if (const auto* number = value.As<ir::Int>()) return std::to_string(number->value);
  if (const auto* text = value.As<ir::String>()) return fmt::format("{:?}", text->value);
  std::string items;
  if (const auto* array = value.As<ir::Array>()) {
    for (const auto& item : array->items) items += (items.empty() ? "" : ", ") + AsPython(*item);
    return "[" + items + "]";
  }
  const auto& map = value.To<ir::Map>();
  for (size_t i = 0; i < map.size(); ++i) {
    items += fmt::format("{}{}: {}", i == 0 ? "" : ", ", AsPython(*map.keys[i]),
                         AsPython(*map.values[i]));
  }
  return "{" + items + "}";
}

void SpellTarget(Subject& subject, const Node* argument) {
  if (argument == nullptr) return;
  const Node& target = ValueOf(*argument);
  if (target.kind == Kind::kDict) {
    for (const Node& pair : target.children()) {
      if (IsText(pair[0], "host")) SpellTarget(subject, &pair[1]);
    }
  }
  if (target.kind != Kind::kString || target.string().starts_with('{') ||
      target.string().find(' ') == std::string_view::npos)
    return;
  try {
    subject.Replace(target.span,
                    {AsPython(*ir::Finish(dialect::ReadTargetCommandLine(target.string())))});
  } catch (const Error& error) {
    subject.Refuse(target.span, fmt::format("{}; write the target as a dict", error.what()));
  }
}

void SpellTargets(Subject& subject) {
  for (const Use& use : subject.outline.Uses("T.target")) {
    if (use.call == nullptr) continue;
    SpellTarget(subject, Argument(subject, *use.call, 0, "target_config"));
    SpellTarget(subject, Argument(subject, *use.call, 1, "host"));
  }
  for (const Use& use : subject.outline.Uses("I.vdevice")) {
    if (use.call != nullptr) SpellTarget(subject, Argument(subject, *use.call, 0, "target"));
  }
  for (const Use& use : subject.outline.Uses("tvm.target.Target")) {
    if (use.call == nullptr) continue;
    SpellTarget(subject, Argument(subject, *use.call, 0, "target"));
    SpellTarget(subject, Argument(subject, *use.call, 1, "host"));
  }
  for (const std::string_view path : {"tvm.build", "tvm.compile", "tvm.relax.build"}) {
    for (const Use& use : subject.outline.Uses(path)) {
      if (use.call != nullptr) SpellTarget(subject, Argument(subject, *use.call, 1, "target"));
    }
  }
}

/// A dump names its constants by the type of their nodes.
void RenameMetadata(Subject& subject) {
  const std::optional<syntax::Symbol> table = subject.tree.Find("metadata");
  if (!table) return;
  bool is_loaded = false;
  syntax::Walk(subject.tree.root(), [&](const Node& node) {
    if (node.count == 0 || node.kind == Kind::kString || node.kind == Kind::kBytes) return false;
    if (node[0].kind != Kind::kName || node[0].symbol() != *table) return true;
    is_loaded = is_loaded || node.kind == Kind::kAssign;
    if (node.kind != Kind::kSubscript || node[1].kind != Kind::kString) return true;
    std::string_view key = node[1].string();
    if (key == "tir.StringImm") key = "tirx.StringImm";
    if (key == "tirx.StringImm" && subject.to >= k27) key = "ir.StringImm";
    if (key == "relax.expr.Constant" && subject.to >= k27) key = "ir.GenericConst";
    if (key == node[1].string()) return true;
    if (is_loaded) {
      subject.Refuse(node.span, fmt::format("TVM {} cannot load this `metadata` table; write the "
                                            "constant with `R.const`, or dump the module anew",
                                            Name(subject.to)));
    } else {
      ReplaceString(subject, node[1], key);
    }
    return true;
  });
}

struct Removal {
  Version since;
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view kUseMbarrier =
    "allocate a shared buffer, and use PTX's `mbarrier` on it";

constexpr auto kRemovals = std::to_array<Removal>({
    {k24, "T.realize", "allocate the buffer with `T.alloc_buffer`"},
    {k24, "T.allocate_const", "pass the constants as a parameter, or store them in a buffer"},
    {k25, "T.create_barriers", kUseMbarrier},
    {k25, "T.ptx_init_barrier_thread_count", kUseMbarrier},
    {k25, "T.ptx_arrive_barrier", kUseMbarrier},
    {k25, "T.ptx_arrive_barrier_expect_tx", kUseMbarrier},
    {k25, "T.ptx_wait_barrier", kUseMbarrier},
    {k25, "T.ptx_cp_async_barrier", kUseMbarrier},
    {k25, "T.ptx_cp_async_bulk", "write the copy with PTX's `cp.async.bulk`"},
    {k25, "T.ptx_mma_sp", "write it with PTX's `mma.sp`"},
    {k26, "T.SwizzleLayout", "describe the swizzle with `T.ComposeLayout`"},
    {k26, "T.TMEMStages", "index the stages yourself"},
    {k27, "T.ProducerLoad", "load from a buffer"},
    {k27, "T.tile.compose_op", "write its operations one by one"},
});

/// `T.ptx.cp_async(dst, src, size)`. Only the form with offsets has a successor of another name.
void RefusePointerCopies(Subject& subject) {
  for (const Use& use : subject.outline.Uses("T.ptx.cp_async")) {
    if (use.call == nullptr || Argument(subject, *use.call, 3, "") != nullptr ||
        std::ranges::count(use.call->children(), Kind::kStarred, &Node::kind) > 0)
      continue;
    subject.Refuse(use.name->span,
                   "TVM 0.27 removed this form of `T.ptx.cp_async`; call the instruction "
                   "`T.ptx[\"cp.async.ca.shared.global\"]`, or its `cg` form for 16 bytes");
  }
}

void RefuseRemoved(Subject& subject) {
  if (subject.to >= k27) RefusePointerCopies(subject);
  for (const Removal& row : kRemovals) {
    if (row.since > subject.to) continue;
    for (const Use& use : subject.outline.Uses(row.name)) {
      subject.Refuse(use.name->span,
                     fmt::format("TVM {} removed `{}`; {}", Name(row.since), row.name, row.advice));
    }
  }
}

constexpr auto kSteps = std::to_array<Step>({
    {"imports", k24, "`tvm.script.tir` becomes `tirx`, also in a dump's comments.", RenameImports,
     Step::Kind::kSpelling, Step::Tie::kComesAlong},
    {"blocks", k24, "`T.block` and `T.block_attr` become `T.sblock` and `T.sblock_attr`.",
     Rename<k24>, Step::Kind::kSpelling, Step::Tie::kEndsProof},
    {"block-allocations", k24, "`T.alloc_buffer` becomes `T.sblock_alloc_buffer`.",
     RenameBlockAllocations, Step::Kind::kMeaning},
    {"attribute-keys", k24, "`\"tir.noalias\"` and the other `tir.` keys start with `tirx.`.",
     RenameKeys},
    {"operator-names", k24, "The name in `T.call_intrin` gets the prefix `tirx.` or `prim.`.",
     RenameOperators},
    {"targets", k24, "`T.target(\"cuda -arch=sm_80\")` gets a dict.", SpellTargets},
    {"metadata", k24, "The keys of a `metadata` table that was left out follow the node types.",
     RenameMetadata},
    {"removed", k24, "Refuses `T.realize`, `T.allocate_const` and others that have no successor.",
     RefuseRemoved},
    {"device-calls", k25, "`T.ptx_mma`, `T.simdgroup_load` and the like move into namespaces.",
     Rename<k25>},
    {"type-keywords", k26, "`out_sinfo=` and `sinfo_args=` become `out_ty=` and `ty_args=`.",
     Rename<k26>},
    {"namespaces", k27, "`T.ptx.mma.legacy`, `T.ptx.cp_async`, `T.StringImm` and others move.",
     Rename<k27>},
});

}  // namespace

std::span<const Step> NameSteps() { return kSteps; }

}  // namespace tvmscript::migrate
