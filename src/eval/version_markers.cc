#include "eval/version_markers.h"

#include <algorithm>
#include <array>

namespace tvmscript::eval {
namespace {

using dialect::Since;
using dialect::Until;
using syntax::Kind;
using syntax::Node;
using enum dialect::Version;
using enum VersionMarker::Weight;

bool IsNone(const Node& value) { return value.kind == Kind::kNone; }
bool IsVoid(const Node& value) { return value.kind == Kind::kString && value.string() == "void"; }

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
    {Since(k24), kProof,   "T.sblock"},
    {Since(k24), kProof,   "T.sblock_attr"},
    {Since(k24), kProof,   "T.sblock_alloc_buffer"},
    {Since(k24), kProof,   "T.bind"},
    {Until(k24), kProof,   "T.ptx_mma"},
    {Until(k24), kProof,   "T.ptx_ldmatrix"},
    {Until(k24), kProof,   "T.ptx_cp_async"},
    {Until(k24), kProof,   "T.ptx_commit_group"},
    {Until(k24), kProof,   "T.ptx_wait_group"},

    {Since(k25), kImport,  "tvm.tirx.layout"},
    {Since(k25), kProof,   "", "s_tir"},
    {Since(k25), kHint,    "T.let"},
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

    {Since(k27), kProof,   "I.StringImm"},
    {Since(k27), kProof,   "T.ptx_legacy"},
    {Since(k27), kProof,   "T.s_tir"},
    {Since(k27), kProof,   "T.cuda.elect_sync"},
    {Since(k27), kProof,   "T.cuda.mbarrier_wait"},
    {Since(k27), kProof,   "T.masked_load"},
    {Since(k27), kProof,   "T.masked_store"},
});
// clang-format on

}  // namespace

std::span<const VersionMarker> VersionMarkers() { return kMarkers; }

}  // namespace tvmscript::eval
