// The device region, scope ids, hints and jumps.

#include <algorithm>
#include <array>

#include "../convert.h"
#include "../live/captured.h"
#include "../tir/frames.h"
#include "arguments.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/tirx.h"

namespace tvmscript::eval {
namespace {

using Binding = ir::ScopeIdDef::Binding;
using dialect::Version;
using enum ir::ScopeIdDef::Binding;

/// As `T.scope_id` names the two scopes of each binding.
constexpr auto kScopePairs = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"kernel", "cluster"},
    {"kernel", "cta"},
    {"cluster", "cta"},
    {"cta", "warpgroup"},
    {"cta", "warp"},
    {"warpgroup", "warp"},
    {"warp", "thread"},
    {"cta", "thread"},
    {"warpgroup", "thread"},
    {"cluster", "cta_pair"},
});

ir::List<ir::Expr> ExtentsOf(const Call& call, std::string_view parameter) {
  const Value& given = call[parameter];
  if (given.is_none()) return {};
  if (const auto* list = given.As<Sequence>(); list == nullptr || list->items.empty())
    Fail(codes::kTypeMismatch, "`{}` of `{}` must be a list of extents", parameter,
         call.builtin.name);
  return ToShape(call.in, given);
}

Value DefineIds(const Call& call, Binding binding) {
  ir::ScopeIdDef ids;
  ids.scope = binding;
  ids.extents = binding == kClusterCtaPair ? ir::List<ir::Expr>{ir::IntImm::Get(ir::kInt32, 2)}
                                           : ExtentsOf(call, "extents");
  ids.preferred_extents = ExtentsOf(call, "preferred");
  if (!ids.preferred_extents.empty() && (binding != kClusterCta || ids.extents.empty()))
    Fail(codes::kInvalidCall, "`preferred` goes with the extents of `T.cta_id_in_cluster`");
  if (ids.extents.size() > 1 && binding >= kCtaWarpgroup && binding <= kWarpgroupWarp)
    Fail(codes::kInvalidCall, "warps and warpgroups are counted in one dimension");
  const ir::DataType dtype = call["dtype"].is_none() ? ir::kInt32 : call["dtype"].dtype();
  if (!dtype.Agrees(ir::kInt32) && dtype != ir::DataType::UInt(32))
    Fail(codes::kTypeMismatch, "an id is `int32` or `uint32`, not `{}`", dtype.Name());
  do {
    ids.def_ids.push_back(ir::Make<ir::Var>(ir::PrimType::Get(dtype)));
  } while (ids.def_ids.size() < ids.extents.size());
  Value result = ids.def_ids.size() == 1 ? Value(ids.def_ids[0]) : ListOf(ids.def_ids);
  call.tir().Emit(ir::Make<ir::ScopeIdDefStmt>(ir::Finish(std::move(ids))), call.in.Own(call.span));
  return result;
}

template <Binding kBinding>
Value Ids(Call& call) {
  return DefineIds(call, kBinding);
}

Value IdsBetween(Call& call) {
  const auto* pair = std::ranges::find(kScopePairs, std::pair(call[1].text(), call[2].text()));
  if (pair == kScopePairs.end())
    Fail(codes::kInvalidCall, "no id counts a `{}` within a `{}`", call[2].text(), call[1].text());
  return DefineIds(call, static_cast<Binding>(pair - kScopePairs.begin()));
}

build::AttrsFrame AttributeFrame(ir::Ref<ir::Object> node, std::string key, ir::DataType one) {
  ir::AttrStmt attr;
  attr.node = std::move(node);
  attr.attr_key = std::move(key);
  attr.value = ir::IntImm::Get(one, 1);
  return {{std::move(attr)}};
}

Value DeviceEntry(Call& call) {
  call.tir().Open(AttributeFrame(ir::Make<ir::Int>(0), "tirx.device_entry", ir::kBool),
                  call.in.Own(call.span));
  return Value::None();
}

Value Hint(Call& call) {
  ir::Map hint;
  if (!call[0].text().empty()) hint.Set("message", Box(call.in, call[0]));
  for (const auto& [key, value] : call[1].As<Dict>()->entries)
    hint.Set(key.text(), Box(call.in, value));
  return Framed(call, AttributeFrame(ir::Finish(std::move(hint)), "tirx_hint", ir::kInt32));
}

template <ir::Kind kKind>
Value Jump(Call& call) {
  call.tir().Emit(ir::MakeKind<ir::Jump>(kKind), call.in.Own(call.span));
  return Value::None();
}

Value AddToParent(Call& call) {
  if (const auto* statement = call[0].As<ir::Stmt>()) {
    call.tir().Emit(statement, PlaceFor(call.in, *statement, call.span));
  } else if (!call[0].is_none()) {
    Fail(codes::kTypeMismatch, "`T.add_to_parent` takes a statement, not {}", call[0].Describe());
  }
  return Value::None();
}

constexpr dialect::Versions kUntyped{Version::k25, Version::k26};
constexpr dialect::Versions kTyped = dialect::Since(Version::k27);

// From 0.27 on, each function for ids also takes a dtype.
#define IDS(name, parameters, handler)                                \
  {"T." name, parameters, handler, kUntyped}, {                       \
    "T." name, parameters ", dtype: dtype = 'int32'", handler, kTyped \
  }

constexpr auto kRows = std::to_array<BuiltinRow>({
    IDS("cluster_id", "extents = None", Ids<kKernelCluster>),
    IDS("cta_id", "extents = None, preferred = None", Ids<kKernelCta>),
    IDS("cta_id_in_cluster", "extents = None, preferred = None", Ids<kClusterCta>),
    IDS("warpgroup_id", "extents = None", Ids<kCtaWarpgroup>),
    IDS("warp_id", "extents = None", Ids<kCtaWarp>),
    IDS("warp_id_in_wg", "extents = None", Ids<kWarpgroupWarp>),
    IDS("lane_id", "extents = None", Ids<kWarpThread>),
    IDS("thread_id", "extents = None", Ids<kCtaThread>),
    IDS("thread_id_in_wg", "extents = None", Ids<kWarpgroupThread>),
    IDS("scope_id", "extents, parent: str, cur: str", IdsBetween),
    {"T.cta_id_in_pair", "", Ids<kClusterCtaPair>, kUntyped},
    {"T.cta_id_in_pair", "dtype: dtype = 'int32'", Ids<kClusterCtaPair>, kTyped},
    {"T.device_entry", "", DeviceEntry, kTirx},
    {"T.hint", "message: str = '', **attrs: any", Hint, kTirx},
    {"T.Break", "", Jump<ir::Kind::kBreak>, kTirx},
    {"T.Continue", "", Jump<ir::Kind::kContinue>, kTirx},
    {"T.add_to_parent", "stmt", AddToParent, kTirx},
});

#undef IDS

}  // namespace

std::span<const BuiltinRow> TirxScopeBuiltins() { return kRows; }

}  // namespace tvmscript::eval
