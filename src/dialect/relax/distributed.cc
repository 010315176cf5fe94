// Collective operators, and how operators carry the placement of distributed tensors.

#include <algorithm>
#include <array>

#include "dialect/relax/inference.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::dialect::relax {
namespace {

using ir::DTensorType;
using ir::Placement;

/// Where an operand's axis goes in the result, if anywhere.
using AxisFlow =
    FunctionRef<std::optional<int64_t>(size_t operand, int64_t axis, int64_t result_rank)>;

const DTensorType& Distributed(const Inference& in, size_t index = 0) {
  const auto* tensor = in.Operand(index).ty.As<DTensorType>();
  if (tensor == nullptr) in.RejectOperand(index, "a distributed tensor");
  return *tensor;
}

Ref<Type> Placed(const Inference& in, Ref<TensorType> tensor, Ref<ir::DeviceMesh> mesh,
                 std::vector<int64_t> specs) {
  if (specs.size() != mesh->shape.size()) {
    in.Reject("has a placement for {} dimensions on a mesh of {}", specs.size(),
              mesh->shape.size());
  }
  for (const int64_t spec : specs) {
    if (spec != Placement::kReplica) std::ignore = in.Axis(spec, tensor->ndim);
  }
  return Make<DTensorType>(std::move(tensor), std::move(mesh), Make<Placement>(std::move(specs)));
}

/// The operator's usual result, sharded wherever a sharded axis of an operand flows.
Ref<Type> Propagate(const Inference& in, AxisFlow flow) {
  const Ref<Type> whole = in.op().infer(in);
  const auto* result = whole.As<TensorType>();
  if (result == nullptr || result->ndim == kAnyRank)
    in.Reject("needs distributed tensors of known rank");
  Ref<ir::DeviceMesh> mesh;
  std::vector<int64_t> specs;
  for (size_t i = 0; i < in.count(); ++i) {
    const auto* operand = in.Operand(i).ty.As<DTensorType>();
    if (operand == nullptr) continue;
    if (!mesh) mesh = operand->device_mesh;
    if (!ir::StructuralEqual(*mesh, *operand->device_mesh))
      in.RejectPair(0, i, "operands on one mesh");
    const std::vector<int64_t>& given = operand->placement->dim_specs;
    specs.resize(std::max(specs.size(), given.size()), Placement::kReplica);
    for (size_t dimension = 0; dimension < given.size(); ++dimension) {
      // Of several dimensions that shard one axis, the last counts.
      const bool superseded =
          std::ranges::count(std::span(given).subspan(dimension), given[dimension]) > 1;
      if (given[dimension] == Placement::kReplica || superseded) continue;
      const auto axis = flow(i, given[dimension], result->ndim);
      if (!axis || *axis >= result->ndim) continue;
      if (specs[dimension] != *axis && std::ranges::count(specs, *axis) != 0) {
        in.Reject("cannot shard axis {} over two dimensions of the mesh", *axis);
      }
      specs[dimension] = std::max(specs[dimension], *axis);
    }
  }
  return Placed(in, result, std::move(mesh), std::move(specs));
}

const Sizes& WholeSizes(const Inference& in, size_t index) {
  return in.SizedTensor(index, in.Tensor(index).ndim);
}

/// Whether an axis of one of two operands is stretched to meet the other's.
bool IsStretched(const Inference& in, size_t operand, int64_t axis) {
  if (!in.TypeOf(1 - operand).Is<TensorType>()) return false;
  const Sizes& own = WholeSizes(in, operand);
  const Sizes& other = WholeSizes(in, 1 - operand);
  const int64_t opposite = axis - Rank(own) + Rank(other);
  return opposite >= 0 && axis < Rank(own) && ir::IsConstant(*own[static_cast<size_t>(axis)], 1) &&
         !ir::IsConstant(*other[static_cast<size_t>(opposite)], 1);
}

Ref<Type> PropagateExcept(const Inference& in, bool keep) {
  const std::vector<size_t> axes = in.Axes(in.Ints("axis"), in.Tensor().ndim);
  return Propagate(in, [&](size_t, int64_t axis, int64_t) -> std::optional<int64_t> {
    const auto position = static_cast<size_t>(axis);
    if (std::ranges::count(axes, position) != 0) return std::nullopt;
    return keep ? axis
                : axis - std::ranges::count_if(axes, [&](size_t gone) { return gone < position; });
  });
}

Ref<Type> AllReduce(const Inference& in) {
  static constexpr std::array<std::string_view, 5> kReductions = {"sum", "prod", "min", "max",
                                                                  "avg"};
  if (std::ranges::count(kReductions, in.Text("op_type")) == 0) {
    in.Reject("needs an `op_type` of `sum`, `prod`, `min`, `max` or `avg`, not `{}`",
              in.Text("op_type"));
  }
  return &in.Tensor();
}

Ref<Type> Replicated(const Inference& in) {
  const DTensorType& data = Distributed(in);
  return Placed(in, data.tensor_ty, data.device_mesh,
                std::vector(data.device_mesh->shape.size(), Placement::kReplica));
}

Ref<Type> AllGather(const Inference& in) {
  const TensorType& data = in.Tensor();
  if (KnownSizes(data) == nullptr) return &data;
  Sizes sizes = *KnownSizes(data);
  Size& first = sizes[in.Axis(0, data.ndim)];
  first = first * in.Int("num_workers");
  return Element::Of(data).Sized(std::move(sizes));
}

/// One worker's part.
Ref<Type> Shard(const Inference& in) {
  const TensorType& data = in.Tensor();
  if (KnownSizes(data) == nullptr) in.RejectOperand(0, "a tensor of known shape");
  Sizes sizes = *KnownSizes(data);
  if (in.Int("axis") < 0) in.Reject("needs an `axis` that counts from the front");
  Size& size = sizes[in.Axis(in.Int("axis"), data.ndim)];
  const Size workers = Constant(in.Int("num_workers"));
  if (in.Indivisible(size, workers)) {
    in.Reject("cannot divide a size of {} among {} workers", Describe(*size), Describe(*workers));
  }
  size = arith::Apply(Kind::kDiv, size, workers);
  return Element::Of(data).Sized(std::move(sizes));
}

Ref<Type> Sharded(const Inference& in) {
  const DTensorType& data = Distributed(in);
  Shard(in);
  if (data.placement->dim_specs != std::vector{Placement::kReplica}) {
    in.RejectOperand(0, "a tensor that is replicated on a mesh of one dimension");
  }
  return Placed(in, data.tensor_ty, data.device_mesh, {in.Int("axis")});
}

Ref<Type> Redistributed(const Inference& in) {
  return Placed(in, Distributed(in).tensor_ty, &in.Node<ir::DeviceMesh>("device_mesh"),
                in.Node<Placement>("placement").dim_specs);
}

constexpr AttrsSchema kAllReduce{"relax.attrs.AllReduceAttrs", "op_type: str, in_group: bool"};
constexpr AttrsSchema kAllGather{"relax.attrs.AllGatherAttrs", "num_workers: int, in_group: bool"};
constexpr AttrsSchema kScatter{"relax.attrs.ScatterCollectiveAttrs", "num_workers: int, axis: int"};
constexpr AttrsSchema kDistribution{"relax.attrs.DistributionAttrs",
                                    "device_mesh: mesh, placement: placement"};

constexpr std::array kRows = {
    Row("ccl.allreduce", "x, op_type='sum', in_group=True", AllReduce,
        {.attrs = &kAllReduce, .distribute = Replicated}),
    Row("ccl.allgather", "x, num_workers, in_group=True", AllGather, {.attrs = &kAllGather}),
    Row("ccl.broadcast_from_worker0", "x", SameTensor),
    Row("ccl.scatter_from_worker0", "x, num_workers, axis=0", Shard, {.attrs = &kScatter}),
    Row("dist.annotate_sharding", "value, device_mesh, placement", SameAsOperand<0>,
        {.attrs = &kDistribution, .distribute = SameAsOperand<0>}),
    Row("dist.redistribute", "value, device_mesh, placement", Redistributed,
        {.attrs = &kDistribution, .distribute = Redistributed}),
    Row("dist.redistribute_replica_to_shard", "input, num_workers, axis", Shard,
        {.attrs = &kScatter, .distribute = Sharded}),
};

}  // namespace

Ref<Type> DistributeUnary(const Inference& in) {
  const DTensorType& data = Distributed(in);
  return Make<DTensorType>(in.op().infer(in).To<TensorType>(), data.device_mesh, data.placement);
}

Ref<Type> DistributeBinary(const Inference& in) {
  if (in.TypeOf(0).Is<TensorType>() && in.TypeOf(1).Is<TensorType>() &&
      !in.Broadcast(WholeSizes(in, 0), WholeSizes(in, 1)) && !in.TypeOf(0).partial() &&
      !in.TypeOf(1).partial()) {
    in.RejectPair(0, 1, "shapes that are known to broadcast");
  }
  return Propagate(in, [&](size_t operand, int64_t axis, int64_t rank) -> std::optional<int64_t> {
    if (IsStretched(in, operand, axis)) return std::nullopt;
    return axis + rank - in.Tensor(operand).ndim;
  });
}

Ref<Type> DistributeReduction(const Inference& in) {
  return PropagateExcept(in, in.Flag("keepdims"));
}

Ref<Type> DistributeSoftmax(const Inference& in) { return PropagateExcept(in, true); }

Ref<Type> DistributeMatmul(const Inference& in) {
  const int64_t left = in.Tensor(0).ndim;
  const int64_t right = in.Tensor(1).ndim;
  const int64_t batch = std::max({left, right, int64_t{2}}) - 2;
  return Propagate(in, [&](size_t operand, int64_t axis, int64_t rank) -> std::optional<int64_t> {
    const int64_t own = operand == 0 ? left : right;
    if (axis < own - 2) {
      // TVM follows only the batch axes that both operands have.
      const bool shared = own - axis <= std::min(left, right);
      return !shared || IsStretched(in, operand, axis) ? std::nullopt
                                                       : std::optional(axis + batch - (own - 2));
    }
    if (operand == 0) return axis == own - 2 ? std::optional(batch) : std::nullopt;
    return own > 1 && axis == own - 1 ? std::optional(rank - 1) : std::nullopt;
  });
}

Ref<Type> DistributePermutation(const Inference& in) {
  const std::vector<size_t> order = Permutation(in);
  return Propagate(in, [&](size_t, int64_t axis, int64_t) -> std::optional<int64_t> {
    return std::ranges::find(order, static_cast<size_t>(axis)) - order.begin();
  });
}

/// An axis flows to the one at which as many elements are left, if both start a group of axes.
Ref<Type> DistributeReshape(const Inference& in) {
  const Sizes& from = WholeSizes(in, 0);
  if (!in.Shape(1).has_values) in.RejectOperand(1, "a shape of known sizes");
  const Sizes& to = in.Shape(1).values;
  std::vector<std::optional<int64_t>> flows(from.size());
  Size behind_from = Constant(1);
  Size behind_to = Constant(1);
  for (size_t i = from.size(), j = to.size(); i > 0 && j > 0;) {
    const bool from_lags = in.Proves(Less(behind_from, behind_to));
    const bool to_lags = !from_lags && in.Proves(Less(behind_to, behind_from));
    if (!from_lags && !to_lags && i < from.size()) flows[i] = static_cast<int64_t>(j);
    if (!to_lags) behind_from = behind_from * from[--i];
    if (!from_lags) behind_to = behind_to * to[--j];
  }
  return Propagate(in, [&](size_t, int64_t axis, int64_t) {
    return axis < Rank(from) ? flows[static_cast<size_t>(axis)] : std::nullopt;
  });
}

Rows DistributedRows() { return kRows; }

}  // namespace tvmscript::dialect::relax
