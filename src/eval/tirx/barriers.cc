// TVM's library for pipelines: arrays of `mbarrier`s in a pool, and the stage that a loop is at.

#include <algorithm>
#include <array>
#include <bit>

#include "../operators.h"
#include "../python/data.h"
#include "../python/objects.h"
#include "../tir/buffers.h"
#include "arguments.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

using syntax::Op;

Value Field(const Call& call, std::string_view name) {
  return call[0].As<Instance>()->Attribute(call.in, name);
}

Value Word(const Call& call, const Value& number) { return CallT(call, "uint32", {number}); }

/// `target = value`, where `target` is a scalar.
void Assign(const Call& call, const Value& target, const Value& value) {
  const auto* element = target.As<ir::TensorLoad>();
  CallT(call, "buffer_store",
        {element != nullptr ? Value(element->source) : target, value, Value::Int(0)});
}

Value Restart(Call& call) {
  Assign(call, Field(call, "stage"), Value::Int(0));
  Assign(call, Field(call, "phase"), call[1]);
  return Value::None();
}

Value Advance(Call& call) {
  Value depth = Field(call, "depth");
  if (depth.is_unknown()) return depth;
  const Value stage = Field(call, "stage");
  const auto flip = [&] {
    const Value phase = Field(call, "phase");
    Assign(call, phase, ApplyBinary(call.in, Op::kBitXor, phase, Value::Int(1)));
  };
  if (ToCount(depth) <= 1) {
    flip();
    return Value::None();
  }
  Assign(call, stage, ApplyBinary(call.in, Op::kAdd, stage, Value::Int(1)));
  EmitIf(call, ApplyBinary(call.in, Op::kEq, stage, depth), [&] {
    Assign(call, stage, Value::Int(0));
    flip();
  });
  return Value::None();
}

constexpr auto kStateMethods = std::to_array<BuiltinRow>({
    {"init", "self, phase: any", Restart},
    {"advance", "self", Advance},
});

Value NewState(Call& call) {
  const Value stage = CallT(call, "local_scalar", {Value::Text("int32")});
  const Value phase = CallT(call, "local_scalar", {Value::Text("int32")});
  Value state = NewObject(call, "PipelineState", kStateMethods,
                          {{"stage", stage}, {"phase", phase}, {"depth", call[0]}});
  if (!call[1].is_none()) CallMethod(call, state, "init", {call[1]});
  return state;
}

Value PointerTo(const Call& call, const Value& stage) {
  return CallMethod(call, Field(call, "buf"), "ptr_to", {Value::Tuple({stage})});
}

/// Whether the barriers are a view of another CTA's.
bool IsRemote(const Call& call) { return !Field(call, "_remote_cta_id").is_none(); }

void RequireLocal(const Call& call) {
  if (IsRemote(call))
    Fail(codes::kInvalidCall, "`{}` cannot be used so on a remote view", call.builtin.name);
}

/// A new local of `dtype` that holds `address` as CTA `rank` has it.
Value Mapped(const Call& call, std::string_view dtype, const Value& pointer, const Value& rank) {
  const bool is_generic = dtype == "uint64";
  const Value slot =
      CallT(call, "alloc_local", {Value::Tuple({Value::Int(1)}), Value::Text(dtype)});
  Value mapped = GetItem(call.in, slot, Value::Int(0));
  EmitPtx(call, Value::Text(is_generic ? "mapa.u64" : "mapa.shared::cluster.u32"),
          {mapped, is_generic ? pointer : CallT(call, "cuda.cvta_generic_to_shared", {pointer}),
           Word(call, rank)});
  return mapped;
}

Value Initialize(Call& call) {
  RequireLocal(call);
  EmitIf(call, Field(call, "leader"), [&] {
    WithTirFrame(call.in, CallT(call, "unroll", {Field(call, "depth")}), [&](const Value& stage) {
      build::SetName(*stage.As<ir::Var>(), "i");
      EmitPtx(call, Value::Text("mbarrier.init.shared.b64"),
              {PointerTo(call, stage), Word(call, call[1])});
    });
  });
  return Value::None();
}

Value Wait(Call& call) {
  RequireLocal(call);
  const Value phase = ApplyBinary(call.in, Op::kBitXor, call[2], Field(call, "phase_offset"));
  return CallT(call, "evaluate",
               {CallT(call, "cuda.mbarrier_wait", {PointerTo(call, call[1]), phase})});
}

/// A plain arrival, or with `tx_count` one that also expects so many bytes.
Value Arrive(Call& call) {
  const Value remote = call["remote"];
  const Value bytes = call["tx_count"];
  const Value count = bytes.is_none() ? call["count"] : bytes;
  if (!remote.is_none()) RequireLocal(call);
  const bool is_local = remote.is_none() && !IsRemote(call);
  std::vector<Value> operands{PointerTo(call, call[1])};
  if (!remote.is_none()) operands[0] = Mapped(call, "uint32", operands[0], remote);
  if (is_local || !count.is_none())
    operands.push_back(Word(call, count.is_none() ? Value::Int(1) : count));
  // As in TVM, a `TMABar` ignores `pred` in its own CTA.
  const bool is_guarded = !is_local || call.builtin.parameters[2].name != "tx_count";
  EmitPtx(
      call,
      call.in.Keep(fmt::format("mbarrier.arrive{}.shared{}.b64",
                               bytes.is_none() ? "" : ".expect_tx", is_local ? "" : "::cluster")),
      std::move(operands), is_guarded ? call["pred"] : Value::None());
  return Value::None();
}

/// An arrival once the tensor core's earlier work is done.
Value Commit(Call& call) {
  const Value& mask = call["cta_mask"];
  const Value plain = mask.As<ir::IntImm>() != nullptr ? AsPlain(mask.As<ir::IntImm>()) : mask;
  const bool multicasts =
      !plain.is_none() &&
      (!plain.is_int() || std::popcount(static_cast<uint64_t>(plain.integer())) > 1);
  std::vector<Value> operands{PointerTo(call, call[1])};
  if (multicasts) operands.push_back(CallT(call, "Cast", {Value::Text("uint16"), mask}));
  EmitPtx(call,
          call.in.Keep(fmt::format(
              "tcgen05.commit.cta_group::{}.mbarrier::arrive::one.shared::cluster{}.b64",
              ToCount(call["cta_group"]), multicasts ? ".multicast::cluster" : "")),
          std::move(operands), call["pred"]);
  return Value::None();
}

Value RemoteView(Call& call);

template <Value (*kArrive)(Call&)>
constexpr std::array<BuiltinRow, 5> BarrierMethods(std::string_view arrival) {
  return {{
      {"arrive", arrival, kArrive},
      {"init", "self, count: any", Initialize},
      {"wait", "self, stage: any, phase: any", Wait},
      {"ptr_to", "self, idx",
       [](Call& c) { return CallMethod(c, Field(c, "buf"), "ptr_to", {c[1]}); }},
      {"remote_view", "self, rank", RemoteView},
  }};
}

struct BarrierKind {
  std::string_view name;
  /// What `Pipeline` calls it.
  std::string_view key;
  std::array<BuiltinRow, 5> methods;
};

constexpr std::array<BarrierKind, 3> kKinds{{
    {"MBarrier", "mbar",
     BarrierMethods<Arrive>("self, stage: any, remote = None, pred = None, count = None")},
    {"TMABar", "tma",
     BarrierMethods<Arrive>("self, stage: any, tx_count = None, remote = None, pred = None")},
    {"TCGen05Bar", "tcgen05",
     BarrierMethods<Commit>("self, stage: any, cta_group = 1, cta_mask = None, pred = None")},
}};

const BarrierKind& KindOf(const Value& key) {
  const auto* kind = std::ranges::find(kKinds, key.is_text() ? key.text() : "", &BarrierKind::key);
  if (kind == kKinds.end())
    Fail(codes::kInvalidCall, "a kind of barrier is `mbar`, `tma` or `tcgen05`");
  return *kind;
}

/// TVM names a buffer after its object only if the constructor of that very class made it.
void KeepUnnamed(const Value& buffer) {
  if (const auto* declared = buffer.As<ir::Var>()) build::SetName(*declared, "buffer");
}

Value RemoteView(Call& call) {
  RequireLocal(call);
  RequireKnown(Field(call, "_kind"));
  const Value mapped = Mapped(call, "uint64", PointerTo(call, Value::Int(0)), call[1]);
  const ir::Ref<ir::Type> type =
      ir::Make<ir::PointerType>(ir::PrimType::Get(ir::DataType::UInt(64)), "shared");
  const Value pointer = CallT(call, "bind", {CallT(call, "reinterpret", {type, mapped})},
                              {{"var", ir::Make<ir::Var>(type, "remote_mbar_ptr")}});
  const Value buffer = CallT(
      call, "decl_buffer", {Value::Tuple({Field(call, "depth")}), Value::Text("uint64"), pointer});
  const BarrierKind& kind = KindOf(Field(call, "_kind"));
  KeepUnnamed(buffer);
  return NewObject(call, kind.name, kind.methods,
                   {{"buf", buffer}, {"_remote_cta_id", call[1]}, {"depth", Field(call, "depth")}});
}

Value NewBarriers(const Call& call, const BarrierKind& kind, const Value& phase_offset) {
  const Value buffer =
      CallMethod(call, call[0], "alloc", {Value::Tuple({call[1]}), Value::Text("uint64")},
                 {{"align", Value::Int(8)}});
  if (&kind != kKinds.data()) KeepUnnamed(buffer);
  Value leader = call["leader"];
  if (leader.is_none())
    leader = ApplyBinary(call.in, Op::kEq, CallT(call, "cuda.thread_rank", {}), Value::Int(0));
  return NewObject(call, kind.name, kind.methods,
                   {{"buf", buffer},
                    {"_remote_cta_id", Value::None()},
                    {"_kind", Value::Text(kind.key)},
                    {"depth", call[1]},
                    {"phase_offset", phase_offset},
                    {"leader", leader}});
}

template <size_t kKind>
Value NewBarriersOf(Call& call) {
  return NewBarriers(call, kKinds[kKind], call[2]);
}

Value NewPipeline(Call& call) {
  const Value full = NewBarriers(call, KindOf(call["full"]), Value::Int(0));
  CallMethod(call, full, "init", {call["init_full"]});
  const Value empty = NewBarriers(call, KindOf(call["empty"]), call["empty_phase_offset"]);
  CallMethod(call, empty, "init", {call["init_empty"]});
  return NewObject(call, "Pipeline", {}, {{"stages", call[1]}, {"full", full}, {"empty", empty}});
}

constexpr std::string_view kBarriers =
    "pool: any, depth: any, phase_offset: any = 0, leader: any = None";
constexpr dialect::Versions kModelled = dialect::Since(dialect::Version::k27);

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"tvm.backend.cuda.PipelineState", "depth: any, phase = None", NewState, kModelled},
    {"tvm.backend.cuda.MBarrier", kBarriers, NewBarriersOf<0>, kModelled},
    {"tvm.backend.cuda.TMABar", kBarriers, NewBarriersOf<1>, kModelled},
    {"tvm.backend.cuda.TCGen05Bar", kBarriers, NewBarriersOf<2>, kModelled},
    {"tvm.backend.cuda.Pipeline",
     "pool: any, stages: any, *, full, empty, init_full: any = 1, init_empty: any = 1, "
     "empty_phase_offset: any = 0, leader: any = None",
     NewPipeline, kModelled},
});

}  // namespace

std::span<const BuiltinRow> TirxBarrierBuiltins() { return kRows; }

}  // namespace tvmscript::eval
