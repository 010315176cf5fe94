#include "eval/version_markers.h"

#include <algorithm>
#include <array>
#include <vector>

#include "eval/python/bindings.h"
#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using dialect::Since;
using dialect::Until;
using syntax::Kind;
using syntax::Node;
using enum dialect::Version;
using enum VersionMarker::Place;
using enum VersionMarker::Weight;

bool IsNone(const Node& value) { return value.kind == Kind::kNone; }
bool Is(const Node& value, std::string_view text) {
  return value.kind == Kind::kString && value.string() == text;
}
bool IsVoid(const Node& value) { return Is(value, "void"); }

bool IsKeyUntil23(const Node& key) { return Is(key, "tir.StringImm"); }
bool IsKeyUntil26(const Node& key) {
  return Is(key, "relax.expr.Constant") || Is(key, "tirx.StringImm");
}
bool IsKeySince27(const Node& key) { return Is(key, "ir.GenericConst") || Is(key, "ir.StringImm"); }

/// The items of a call's first argument, if that is written out.
std::span<const Node> FirstArgumentItems(const Node& call, Kind kind) {
  return call.count > 1 && call[1].kind == kind ? call[1].children() : std::span<const Node>();
}

bool HasOldAttributeKey(const Node& call) {
  return std::ranges::any_of(FirstArgumentItems(call, Kind::kDict), [](const Node& pair) {
    return pair.kind == Kind::kPair && pair[0].kind == Kind::kString &&
           pair[0].string().starts_with("tir.");
  });
}

bool HasQuotedShape(const Node& call) {
  return std::ranges::any_of(FirstArgumentItems(call, Kind::kTuple),
                             [](const Node& extent) { return extent.kind == Kind::kString; });
}

// clang-format off
constexpr auto kMarkers = std::to_array<VersionMarker>({
    {Until(k23), kImport,  "tvm.tir"},
    {Until(k23), kImport,  "tvm.script.tir"},
    {Until(k23), kImport,  "tvm.script.parser.tir"},
    {Until(k23), kImport,  "tvm.script.ir_builder.tir"},
    {Until(k23), kProof,   "metadata", "", IsKeyUntil23, kTable},
    {Until(k23), kProof,   "T.block"},
    {Until(k23), kProof,   "T.block_attr"},
    {Until(k23), kProof,   "T.allocate"},
    {Until(k23), kProof,   "T.allocate_const"},
    {Until(k23), kProof,   "T.realize"},
    {Until(k23), kProof,   "T.LetStmt"},
    {Until(k23), kHint,    "T.func_attr", "", HasOldAttributeKey},

    {Since(k24), kImport,  "tvm.tirx"},
    {Since(k24), kImport,  "tvm.s_tir"},
    {Since(k24), kImport,  "tvm.script.tirx"},
    {Since(k24), kImport,  "tvm.script.parser.tirx"},
    {Since(k24), kImport,  "tvm.script.ir_builder.tirx"},
    {Since(k24), kProof,   "T.sblock"},
    {Since(k24), kProof,   "T.sblock_attr"},
    {Since(k24), kProof,   "T.sblock_alloc_buffer"},
    {Since(k24), kProof,   "T.bind"},
    // From 0.25 these need `s_tir=True` and `T.let`; the first is a proof against this.
    {Until(k24), kHint,    "T.sblock"},
    {Until(k24), kHint,    "T.handle", "", nullptr, kAnnotation},
    {Until(k24), kProof,   "T.ptx_mma"},
    {Until(k24), kProof,   "T.ptx_ldmatrix"},
    {Until(k24), kProof,   "T.ptx_cp_async"},
    {Until(k24), kProof,   "T.ptx_commit_group"},
    {Until(k24), kProof,   "T.ptx_wait_group"},

    {Since(k25), kImport,  "tvm.tirx.layout"},
    {Since(k25), kProof,   "", "s_tir"},
    {Since(k25), kHint,    "T.let"},
    {Since(k25), kProof,   "T.inline"},
    {Since(k25), kProof,   "T.jit"},
    {Since(k25), kProof,   "T.alloc_local"},
    {Since(k25), kProof,   "T.alloc_shared"},
    {Since(k25), kProof,   "T.local_scalar"},
    {Since(k25), kProof,   "T.device_entry"},
    {Since(k25), kProof,   "T.TileLayout"},
    {Since(k25), kProof,   "T.meta_class"},
    {Since(k25), kProof,   "T.cuda"},
    {Since(k25), kProof,   "T.ptx"},
    {Since(k25), kProof,   "T.serial", "unroll"},
    {Until(k25), kProof,   "", "buffer_type"},
    {Until(k25), kProof,   "", "out_sinfo"},
    {Until(k25), kProof,   "", "sinfo_args"},
    {Until(k25), kProof,   "", "tir_vars"},
    {Until(k25), kProof,   "", "is_size_var"},
    {Until(k25), kProof,   "", "axis_separators"},
    {Until(k25), kProof,   "R.Prim", "value"},
    {Until(k25), kProof,   "T.ret"},
    {Until(k25), kProof,   "T.SizeVar"},
    {Until(k25), kHint,    "*.struct_info"},
    {Until(k25), kHint,    "", "out_dtype", IsVoid},
    {Until(k25), kPrinted, "", "dtype", IsVoid},
    {Until(k25), kPrinted, "R.Object"},
    {Until(k25), kPrinted, "R.Prim"},
    {Until(k25), kPrinted, "R.prim_value"},

    {Since(k26), kProof,   "", "out_ty"},
    {Since(k26), kProof,   "", "ty_args"},
    {Since(k26), kProof,   "R.Any"},
    {Since(k26), kProof,   "I.meta_var"},
    {Since(k26), kProof,   "T.Buffer", "", HasQuotedShape},
    {Since(k26), kPrinted, "", "out_dtype", IsNone},
    {Until(k26), kProof,   "metadata", "", IsKeyUntil26, kTable},
    {Until(k26), kProof,   "*.vload", "predicate"},
    {Until(k26), kProof,   "*.vstore", "predicate"},
    {Until(k26), kProof,   "T.StringImm"},
    {Until(k26), kProof,   "T.ptx.cp_async"},
    {Until(k26), kProof,   "T.ptx.mma.legacy"},
    {Until(k26), kProof,   "T.ptx.ldmatrix_legacy"},
    {Until(k26), kProof,   "T.ptx.ldg32"},
    {Until(k26), kProof,   "T.ptx.exp2"},
    {Until(k26), kProof,   "T.ptx.fetch_register"},
    {Until(k26), kProof,   "T.ptx.fence.proxy_async"},
    {Until(k26), kProof,   "T.ptx.tcgen05.fence"},
    {Until(k26), kProof,   "T.ptx.tcgen05.wait"},

    {Since(k27), kProof,   "metadata", "", IsKeySince27, kTable},
    {Since(k27), kProof,   "I.StringImm"},
    {Since(k27), kProof,   "T.ptx_legacy"},
    {Since(k27), kProof,   "T.s_tir"},
    {Since(k27), kProof,   "T.cuda.elect_sync"},
    {Since(k27), kProof,   "T.cuda.mbarrier_wait"},
    {Since(k27), kProof,   "T.masked_load"},
    {Since(k27), kProof,   "T.masked_store"},
});
// clang-format on

/// Walks the statements outside functions of TVMScript, and their signatures.
class TypeVariableSearch {
 public:
  explicit TypeVariableSearch(const syntax::Tree& tree) : tree_(tree) {}

  Span In(const Node& node) {
    if (node.kind == Kind::kAssign) {
      if (node[0].kind == Kind::kName && MakesTypeVar(node.back())) made_.push_back(&node);
    } else if (node.kind == Kind::kFunction && LooksLikeScript(tree_, node)) {
      const Node& own = node[syntax::kTypeParametersPart];
      if (own.count > 0) return own.span;
      if (!made_.empty()) return UsedIn(node[syntax::kParametersPart]);
    } else if (node.kind >= Kind::kBlock) {
      for (const Node& child : node.children()) {
        if (const Span found = In(child); !found.empty()) return found;
      }
    }
    return {};
  }

 private:
  [[nodiscard]] bool MakesTypeVar(const Node& value) const {
    const Node* name = value.kind == Kind::kCall ? LastName(value) : nullptr;
    return name != nullptr && tree_.Spelling(name->symbol()) == "TypeVar";
  }

  /// The `TypeVar(...)` that a tuple or a list under `node` holds.
  [[nodiscard]] Span UsedIn(const Node& node) const {
    const bool is_shape = node.kind == Kind::kTuple || node.kind == Kind::kList;
    for (const Node& child : node.children()) {
      if (const Span found = UsedIn(child); !found.empty()) return found;
      if (!is_shape || child.kind != Kind::kName) continue;
      for (const Node* assignment : made_) {
        if ((*assignment)[0].symbol() == child.symbol()) return assignment->back().span;
      }
    }
    return {};
  }

  const syntax::Tree& tree_;
  std::vector<const Node*> made_;
};

}  // namespace

std::span<const VersionMarker> VersionMarkers() { return kMarkers; }

Span FindTypeVariable(const syntax::Tree& tree) { return TypeVariableSearch(tree).In(tree.root()); }

}  // namespace tvmscript::eval
