#include "tvmscript/dialect/effects.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::dialect {
namespace {

/// The intrinsics with effects that also give a value.
constexpr auto kEffectful = std::to_array<std::string_view>(
    {"TVMBackend", "anylist_reset", "anylist_set", "call_cpacked", "call_extern", "call_ffi_kernel",
     "call_llvm_intrin", "call_packed", "mma_", "ptx_", "tvm_stack_", "tvm_struct_set",
     "tvm_warp_"});

bool HasEffects(const ir::Call& call) {
  const auto* op = call.op.As<ir::Op>();
  if (op == nullptr || op->family != ir::Op::Family::kTir) return true;
  const Intrinsic& intrinsic = IntrinsicOf(*op);
  if (intrinsic.nature != Intrinsic::Nature::kGeneral)
    return intrinsic.nature != Intrinsic::Nature::kPureDevice;
  return intrinsic.result == Intrinsic::Result::kNothing ||
         std::ranges::any_of(kEffectful,
                             [&](std::string_view prefix) { return op->name.starts_with(prefix); });
}

}  // namespace

bool IsPure(const ir::PrimFunc& function) {
  std::unordered_set<const ir::Var*> own;
  bool pure = true;
  ir::Walk(*function.body, [&](const ir::Object& node) {
    if (const auto* allocation = node.As<ir::AllocBuffer>()) own.insert(allocation->buffer.get());
    if (const auto* allocation = node.As<ir::Allocate>()) own.insert(allocation->buffer_var.get());
    if (const auto* store = node.As<ir::BufferStore>()) {
      pure = pure && (own.contains(store->buffer.get()) ||
                      own.contains(store->buffer->buffer().data.get()));
    }
    if (const auto* call = node.As<ir::Call>()) pure = pure && !HasEffects(*call);
    return pure;
  });
  return pure;
}

}  // namespace tvmscript::dialect
