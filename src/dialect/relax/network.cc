// The layers of `R.nn` that are neither elementwise nor windowed: norms, losses and attention.

#include <algorithm>
#include <array>

#include "dialect/relax/call_builder.h"
#include "dialect/relax/inference.h"

namespace tvmscript::dialect::relax {
namespace {

Ref<Type> AlongAxis(const Inference& in) {
  const TensorType& data = in.Tensor();
  if (data.ndim == kAnyRank) return &data;
  in.RequireDataType(0, kFloats);
  std::ignore = in.Axis(in.Int("axis"), data.ndim);
  return &data;
}

Ref<Type> ChannelSlopes(const Inference& in) {
  std::ignore = in.Tensor(1);
  return AlongAxis(in);
}

Ref<Type> Pad(const Inference& in) {
  const TensorType& data = in.Tensor();
  const std::vector<int64_t> widths = in.Ints("pad_width");
  if (std::ssize(widths) != 2 * data.ndim) {
    in.Reject("needs two widths for each axis of `{}`, not {} in all", Describe(data),
              widths.size());
  }
  const Element element{data.dtype.get()};
  if (WrittenSizes(data) == nullptr) return element.Ranked(data.ndim);
  Sizes sizes = *WrittenSizes(data);
  for (size_t i = 0; i < sizes.size(); ++i)
    sizes[i] = sizes[i] + (Constant(widths[2 * i]) + widths[2 * i + 1]);
  return element.Sized(std::move(sizes));
}

Ref<Type> PixelShuffle(const Inference& in) {
  const TensorType& data = in.Tensor();
  const int64_t factor = in.Positive("upscale_factor");
  if (data.ndim < 3) in.RejectOperand(0, "a tensor of rank 3 or more");
  const Element element{data.dtype.get()};
  if (WrittenSizes(data) == nullptr) return element.Ranked(data.ndim);
  Sizes sizes = *WrittenSizes(data);
  const std::span<Size> image = std::span(sizes).last(3);
  const Size area = Constant(factor) * factor;
  if (image[0]->Is<ir::IntImm>() && in.Indivisible(image[0], area)) {
    in.RejectOperand(0, fmt::format("a multiple of {} channels", Describe(*area)));
  }
  image[0] = arith::FloorDiv(image[0], area);
  for (Size& size : image.subspan(1)) size = size * factor;
  return element.Sized(std::move(sizes));
}

Ref<Type> Dropout(const Inference& in) { return TupleOf({&in.Tensor(), &in.Tensor()}); }

/// A norm's parameter has the data's dtype, even an open one, and `rank` axes.
const Sizes* ParameterSizes(const Inference& in, size_t index, int64_t rank) {
  if (!in.Tensor().dtype != !in.Tensor(index).dtype)
    in.RejectPair(0, index, "operands of one dtype");
  in.RequireSameDataType(0, index);
  return WrittenSizes(in.RankedTensor(index, rank));
}

/// Checks a norm's parameters against the data's sizes on `axes`. False if they may not fit.
bool ParametersFit(const Inference& in, const std::vector<int64_t>& axes) {
  const TensorType& data = in.Tensor();
  in.RequireDataType(0, kFloats);
  std::optional<Sizes> expected;
  if (WrittenSizes(data) != nullptr) expected.emplace();
  for (const size_t axis :
       data.ndim != kAnyRank ? in.Axes(axes, data.ndim) : std::vector<size_t>()) {
    if (expected) expected->push_back((*WrittenSizes(data))[axis]);
  }
  bool fit = true;
  for (size_t i = 1; i < in.count(); ++i) {
    const Sizes* sizes = ParameterSizes(in, i, std::ssize(axes));
    if (sizes != nullptr && !expected) expected = *sizes;
    for (size_t axis = 0; fit && sizes != nullptr && axis < sizes->size(); ++axis) {
      fit = in.Equal((*expected)[axis], (*sizes)[axis]);
      if (!fit && in.Differ((*expected)[axis], (*sizes)[axis])) {
        in.RejectOperand(i, fmt::format("the shape `{}`", DescribeSizes(*expected)));
      }
    }
  }
  return fit;
}

Ref<Type> LayerNorm(const Inference& in) {
  const TensorType& data = in.Tensor();
  return ParametersFit(in, in.Ints("axes")) ? &data : Element::Of(data).Ranked(data.ndim);
}

Ref<Type> BatchNorm(const Inference& in) {
  const TensorType& data = in.Tensor();
  if (ParametersFit(in, in.Ints("axis"))) return TupleOf({&data, &in.Tensor(3), &in.Tensor(4)});
  const Element element = Element::Of(data);
  return TupleOf({element.Ranked(data.ndim), element.Ranked(1), element.Ranked(1)});
}

/// Checks a norm whose parameters lie along the channels, and gives their number or null.
Size CheckChannelNorm(const Inference& in) {
  const TensorType& data = in.Tensor();
  Size channels;
  if (data.ndim != kAnyRank) {
    const size_t axis = in.Axis(in.Int("channel_axis"), data.ndim);
    if (std::ranges::count(in.Axes(in.Ints("axes"), data.ndim), axis) != 0) {
      in.Reject("cannot have its channel axis {} among `axes`", axis);
    }
    if (WrittenSizes(data) != nullptr) channels = (*WrittenSizes(data))[axis];
  }
  for (size_t i = 1; i < in.count(); ++i) {
    const Sizes* sizes = ParameterSizes(in, i, 1);
    if (channels && sizes != nullptr && in.Differ(sizes->front(), channels)) {
      in.RejectPair(0, i, "one parameter for each channel");
    }
  }
  return channels;
}

Ref<Type> InstanceNorm(const Inference& in) {
  CheckChannelNorm(in);
  return &in.Tensor();
}

Ref<Type> GroupNorm(const Inference& in) {
  const Size channels = CheckChannelNorm(in);
  if (channels && in.Indivisible(channels, Constant(in.Int("num_groups")))) {
    in.Reject("cannot divide {} channels into {} groups", Describe(*channels),
              in.Int("num_groups"));
  }
  return SameFloatTensor(in);
}

Ref<Type> CrossEntropy(const Inference& in) {
  const TensorType& predictions = in.Tensor(0);
  const TensorType& labels = in.Tensor(1);
  const Element element{in.CommonDataType(0, 1), in.CommonDevice(0, 1)};
  if (predictions.ndim != kAnyRank) std::ignore = in.Tensor(1, predictions.ndim);
  if (KnownSizes(predictions) != nullptr && KnownSizes(labels) != nullptr &&
      in.Differ(*KnownSizes(predictions), *KnownSizes(labels))) {
    in.RejectPair(0, 1, "operands of one shape");
  }
  return element.Sized({});
}

/// The predictions' shape without the class axis, which the other operands must fit.
std::optional<Sizes> TargetSizes(const Inference& in) {
  const Sizes* predictions = KnownSizes(in.Tensor(0));
  const Sizes* targets = KnownSizes(in.Tensor(1));
  if (predictions == nullptr) return std::nullopt;
  Sizes sizes = *predictions;
  const auto classes = sizes.begin() + (sizes.size() > 1 ? 1 : 0);
  const Sizes* weights = in.count() > 2 ? KnownSizes(in.Tensor(2)) : nullptr;
  if (weights != nullptr && in.Differ(*classes, weights->front())) {
    in.RejectPair(0, 2, "one weight for each class");
  }
  sizes.erase(classes);
  if (targets != nullptr && in.Differ(sizes, *targets)) {
    in.RejectOperand(1, fmt::format("the shape `{}`", DescribeSizes(sizes)));
  }
  return sizes;
}

Ref<Type> LikelihoodLoss(const Inference& in) {
  const TensorType& predictions = in.Tensor(0);
  std::ignore = in.Tensor(1);
  Element element = Element::Of(predictions);
  if (in.count() > 2) {
    std::ignore = in.Tensor(2, 1);
    element = {in.CommonDataType(0, 2), in.CommonDevice(0, 2)};
  }
  in.RequireDataType(1, kIntegers);
  if (predictions.ndim == 0) in.RejectOperand(0, "a tensor of rank 1 or more");
  const int64_t rank = RankPlus(predictions.ndim, -1);
  if (rank != kAnyRank) std::ignore = in.Tensor(1, rank);
  std::optional<Sizes> sizes = TargetSizes(in);
  const std::string& reduction = in.Text("reduction");
  if (reduction == "sum" || reduction == "mean") return element.Sized({});
  if (reduction != "none")
    in.Reject("needs a `reduction` of `none`, `sum` or `mean`, not `{}`", reduction);
  return sizes ? element.Sized(std::move(*sizes)) : element.Ranked(rank);
}

/// The operands are `(batch, sequence, heads, features)`, and a bias `(batch, heads, queries,
/// keys)`.
Ref<Type> Attention(const Inference& in) {
  const Sizes& query = in.SizedTensor(0, 4);
  const Sizes& key = in.SizedTensor(1, 4);
  const Sizes& value = in.SizedTensor(2, 4);
  for (const size_t i : {1, 2}) {
    const Sizes& other = i == 1 ? key : value;
    if (in.Differ(query[0], other[0])) in.RejectPair(0, i, "one batch size");
    if (in.Indivisible(query[2], other[2])) in.RejectPair(0, i, "heads that divide the query's");
  }
  for (size_t i = 3; i < in.count(); ++i) std::ignore = in.Tensor(i);
  if (in.Differ(key[1], value[1])) in.RejectPair(1, 2, "one value for each key");
  if (in.Differ(query[3], key[3])) in.RejectPair(0, 1, "heads of one size");
  if (in.count() == 4) {
    const Sizes scores = {query[0], query[2], query[1], key[1]};
    const Sizes& bias = in.SizedTensor(3, 4);
    for (size_t i = 0; i < scores.size(); ++i) {
      if (in.Differ(scores[i], bias[i]) && (i == 3 || !ir::IsConstant(*bias[i], 1))) {
        in.RejectOperand(3, fmt::format("a shape that broadcasts to `{}`", DescribeSizes(scores)));
      }
    }
  }
  return Element::Of(in.Tensor()).Sized({query[0], query[1], query[2], value[3]});
}

void ChooseAttention(CallBuilder& call) {
  call.Redirect(call.Argument("bias") ? "nn.attention_bias" : "nn.attention");
}

bool HasRank(const Expr& operand, int64_t rank) {
  const auto* tensor = operand.ty.As<TensorType>();
  return tensor != nullptr && tensor->ndim == rank;
}

/// The call holds both starts and then both lengths, and TVM prints it so, although its Python
/// function takes the queries' pair and then the keys'. The ranks tell the two orders apart.
void OrderSequences(CallBuilder& call) {
  List<Expr>& operands = call.operands();
  if (!call.Argument("seqstart_k")) Insert(operands, 5, operands[3]);
  if (!call.Argument("max_seqlen_k")) operands.push_back(operands[4]);
  const bool as_printed = !HasRank(*operands[4], 0) && HasRank(*operands[5], 0);
  if (!as_printed) std::swap(operands[4], operands[5]);
}

constexpr AttrsSchema kSoftmax{"relax.attrs.SoftmaxAttrs", "axis: int"};
constexpr AttrsSchema kPRelu{"relax.attrs.PReluAttrs", "axis: int"};
constexpr AttrsSchema kPad{"relax.attrs.PadAttrs",
                           "pad_width: ints, pad_value: float, pad_mode: str"};
constexpr AttrsSchema kPixelShuffle{"relax.attrs.PixelShuffleAttrs", "upscale_factor: int"};
constexpr AttrsSchema kDropout{"relax.attrs.DropoutAttrs", "rate: float"};
constexpr AttrsSchema kBatchNorm{
    "relax.attrs.BatchNormAttrs",
    "axis: int, epsilon: float, center: bool, scale: bool, momentum: float, training: bool"};
constexpr AttrsSchema kLayerNorm{"relax.attrs.LayerNormAttrs",
                                 "axes: axes, epsilon: float, center: bool, scale: bool"};
constexpr AttrsSchema kGroupNorm{
    "relax.attrs.GroupNormAttrs",
    "num_groups: int, channel_axis: int, axes: axes, epsilon: float, center: bool, scale: bool"};
constexpr AttrsSchema kInstanceNorm{
    "relax.attrs.InstanceNormAttrs",
    "channel_axis: int, axes: axes, epsilon: float, center: bool, scale: bool"};
constexpr AttrsSchema kRMSNorm{"relax.attrs.RMSNormAttrs", "axes: axes, epsilon: float"};
constexpr AttrsSchema kLoss{"relax.attrs.NLLLossAttrs", "reduction: str, ignore_index: int"};
constexpr AttrsSchema kAttention{"relax.attrs.AttentionAttrs",
                                 "scale: float_imm?, causal_mask: str?, window_size: int_imm?"};

constexpr std::string_view kAttending =
    "query, key, value, bias=None, scale=None, causal_mask=None, window_size=None";

constexpr std::array kRows = {
    Row("nn.softmax", "data, axis=-1", AlongAxis,
        {.attrs = &kSoftmax, .distribute = DistributeSoftmax}),
    Row("nn.log_softmax", "data, axis=-1", AlongAxis, {.attrs = &kSoftmax}),
    Row("nn.prelu", "data, alpha, axis=1", ChannelSlopes, {.attrs = &kPRelu}),
    Row("nn.pad", "data, pad_width, pad_mode='constant', pad_value=0.0", Pad, {.attrs = &kPad}),
    Row("nn.pixel_shuffle", "data, upscale_factor", PixelShuffle, {.attrs = &kPixelShuffle}),
    Row("nn.dropout", "data, rate=0.5", Dropout, {.attrs = &kDropout}),
    Row("nn.batch_norm",
        "data, gamma, beta, moving_mean, moving_var, axis, epsilon=1e-05, center=True, scale=True, "
        "momentum=0.1, training=True",
        BatchNorm, {.attrs = &kBatchNorm}),
    Row("nn.layer_norm", "data, gamma, beta, axes, epsilon=1e-05, center=True, scale=True",
        LayerNorm, {.attrs = &kLayerNorm}),
    Row("nn.rms_norm", "data, weight, axes=-1, epsilon=1e-05", LayerNorm, {.attrs = &kRMSNorm}),
    Row("nn.group_norm",
        "data, gamma, beta, num_groups, channel_axis, axes, epsilon=1e-05, center=True, scale=True",
        GroupNorm, {.attrs = &kGroupNorm}),
    Row("nn.instance_norm",
        "data, gamma, beta, channel_axis, axes, epsilon=1e-05, center=True, scale=True",
        InstanceNorm, {.attrs = &kInstanceNorm}),
    Row("nn.cross_entropy_with_logits", "predictions, labels", CrossEntropy),
    Row("nn.nll_loss", "predictions, targets, weights=None, reduction='mean', ignore_index=-100",
        LikelihoodLoss, {.attrs = &kLoss}),
    Row("grad.nll_loss_backward",
        "output_grad, predictions, targets, weights=None, reduction='mean', ignore_index=-100",
        SameAsOperand<1>, {.attrs = &kLoss}),
    Row("nn.attention", kAttending, Attention, {.attrs = &kAttention, .adjust = ChooseAttention}),
    Row("nn.attention_bias", kAttending, Attention,
        {.attrs = &kAttention, .adjust = ChooseAttention}),
    Row("nn.attention_var_len",
        "queries, keys, values, seqstart_q, max_seqlen_q, seqstart_k=None, max_seqlen_k=None, "
        "scale=None, causal_mask=None, window_size=None",
        Attention, {.attrs = &kAttention, .adjust = OrderSequences}),
};

}  // namespace

Rows NetworkRows() { return kRows; }

}  // namespace tvmscript::dialect::relax
