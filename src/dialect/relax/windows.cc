// Convolutions and pools: operators that slide a window over one to three spatial axes.

#include <array>

#include "dialect/relax/axis_layout.h"

namespace tvmscript::dialect::relax {
namespace {

/// In a standard layout the spatial axes follow the batch and the channels.
constexpr size_t kChannels = 1;
constexpr size_t kFirstSpatial = 2;

Sizes PerAxis(const Inference& in, std::string_view name, size_t count) {
  Sizes values;
  for (const int64_t value : in.Ints(name)) values.push_back(Constant(value));
  if (values.size() != count) in.Reject("needs {} integers for `{}`", count, name);
  return values;
}

/// How a window moves along each spatial axis.
struct Window {
  Window(const Inference& in, size_t rank)
      : strides(PerAxis(in, "strides", rank)),
        dilation(PerAxis(in, "dilation", rank)),
        padding(PerAxis(in, "padding", 2 * rank)) {}

  [[nodiscard]] Size Padding(size_t axis) const {
    return padding[axis] + padding[axis + strides.size()];
  }
  /// How far the window can move.
  [[nodiscard]] Size Travel(size_t axis, const Size& input, const Size& kernel) const {
    return input + Padding(axis) - dilation[axis] * (kernel - 1) - 1;
  }

  Sizes strides;
  Sizes dilation;
  Sizes padding;
};

void CheckChannels(const Inference& in, const Sizes& data, const Sizes& weight, bool transposed) {
  const int64_t groups = in.Int("groups");
  const Size expected = transposed ? weight[0] : weight[1] * groups;
  if (in.Differ(data[kChannels], expected)) {
    in.Reject("has data with {} channels, but a weight for {}", Describe(*data[kChannels]),
              Describe(*expected));
  }
  if (in.Indivisible(weight[0], Constant(groups))) {
    in.Reject("cannot divide {} channels into {} groups", Describe(*weight[0]), groups);
  }
}

Size TransposedLength(const Inference& in, const Window& window, size_t axis, const Size& input,
                      const Size& kernel) {
  const Size extra = PerAxis(in, "output_padding", window.strides.size())[axis];
  if (!in.Proves(Less(extra, window.strides[axis]))) {
    in.Reject("needs an `output_padding` below the stride {}, not {}",
              Describe(*window.strides[axis]), Describe(*extra));
  }
  return (input - 1) * window.strides[axis] - window.Padding(axis) +
         window.dilation[axis] * (kernel - 1) + extra + 1;
}

Ref<Type> Convolve(const Inference& in, size_t rank, bool transposed) {
  const int64_t groups = in.Positive("groups");
  const AxisLayout data_layout(in, "data_layout", StandardLayout("NC", rank));
  const AxisLayout kernel_layout(in, "kernel_layout",
                                 StandardLayout(transposed ? "IO" : "OI", rank));
  const AxisLayout out_layout(in, "out_layout", StandardLayout("NC", rank));
  const std::optional<Sizes> data = data_layout.Read(0);
  const std::optional<Sizes> weight = kernel_layout.Read(1);
  const PrimType* dtype = in.DataTypeAttribute("out_dtype");
  const Element element{dtype != nullptr ? dtype : in.CommonDataType(0, 1), in.CommonDevice(0, 1)};
  if (!data || !weight) return element.Ranked(out_layout.rank());
  CheckChannels(in, *data, *weight, transposed);
  const Window window(in, rank);
  Sizes sizes = {data->front(), transposed ? (*weight)[1] * groups : weight->front()};
  for (size_t axis = 0; axis < rank; ++axis) {
    const Size& input = (*data)[kFirstSpatial + axis];
    const Size& kernel = (*weight)[kFirstSpatial + axis];
    sizes.push_back(in.Simplify(
        transposed
            ? TransposedLength(in, window, axis, input, kernel)
            : arith::FloorDiv(window.Travel(axis, input, kernel), window.strides[axis]) + 1));
  }
  return element.Sized(out_layout.Arrange(sizes));
}

Size PooledLength(const Inference& in, const Window& window, size_t axis, const Size& input) {
  const Size& stride = window.strides[axis];
  const Size travel =
      window.Travel(axis, input, PerAxis(in, "pool_size", window.strides.size())[axis]);
  if (!in.Flag("ceil_mode")) return arith::FloorDiv(travel, stride) + 1;
  const Size count = arith::FloorDiv(travel + (stride - 1), stride) + 1;
  // A last window that would start in the padding behind the data is dropped.
  const Size outside = arith::Apply(Kind::kGE, (count - 1) * stride, input + window.padding[axis]);
  return arith::IfThenElse(outside, count - 1, count);
}

Ref<Type> Pool(const Inference& in, size_t rank, bool adaptive) {
  const AxisLayout data_layout(in, "layout", StandardLayout("NC", rank));
  const AxisLayout out_layout(in, "out_layout", StandardLayout("NC", rank));
  const TensorType& data = in.Tensor();
  const bool resized = !adaptive || in.Has("output_size");
  std::optional<Sizes> sizes = data_layout.Read(0);
  if (!sizes) {
    const bool same = !resized && data.shape && in.Text("layout") == in.Text("out_layout");
    return same ? &data : Element::Of(data).Ranked(out_layout.rank());
  }
  for (size_t axis = 0; resized && axis < rank; ++axis) {
    Size& size = (*sizes)[kFirstSpatial + axis];
    size = adaptive ? PerAxis(in, "output_size", rank)[axis]
                    : in.Simplify(PooledLength(in, Window(in, rank), axis, size));
  }
  return Element::Of(data).Sized(out_layout.Arrange(*sizes));
}

template <size_t kRank>
Ref<Type> Convolution(const Inference& in) {
  return Convolve(in, kRank, false);
}
template <size_t kRank>
Ref<Type> TransposedConvolution(const Inference& in) {
  return Convolve(in, kRank, true);
}
template <size_t kRank>
Ref<Type> Pooling(const Inference& in) {
  return Pool(in, kRank, false);
}
template <size_t kRank>
Ref<Type> AdaptivePooling(const Inference& in) {
  return Pool(in, kRank, true);
}

constexpr AttrsSchema kConv1D{
    "relax.attrs.Conv1DAttrs",
    "strides: each1, padding: pad1, dilation: each1, groups: int, data_layout: str, kernel_layout: "
    "str, out_layout: str = data_layout, out_dtype: dtype?"};
constexpr AttrsSchema kConv2D{
    "relax.attrs.Conv2DAttrs",
    "strides: each2, padding: pad2, dilation: each2, groups: int, data_layout: str, kernel_layout: "
    "str, out_layout: str = data_layout, out_dtype: dtype?"};
constexpr AttrsSchema kConv3D{
    "relax.attrs.Conv3DAttrs",
    "strides: each3, padding: pad3, dilation: each3, groups: int, data_layout: str, kernel_layout: "
    "str, out_layout: str = data_layout, out_dtype: dtype?"};
constexpr AttrsSchema kConv1DTranspose{
    "relax.attrs.Conv1DTransposeAttrs",
    "strides: each1, padding: pad1, output_padding: each1, dilation: each1, groups: int, "
    "data_layout: str, kernel_layout: str, out_layout: str = data_layout, out_dtype: dtype?"};
constexpr AttrsSchema kConv2DTranspose{
    "relax.attrs.Conv2DTransposeAttrs",
    "strides: each2, padding: pad2, output_padding: each2, dilation: each2, groups: int, "
    "data_layout: str, kernel_layout: str, out_layout: str = data_layout, out_dtype: dtype?"};
constexpr AttrsSchema kConv3DTranspose{
    "relax.attrs.Conv3DTransposeAttrs",
    "strides: each3, padding: pad3, output_padding: each3, dilation: each3, groups: int, "
    "data_layout: str, kernel_layout: str, out_layout: str = data_layout, out_dtype: dtype?"};
constexpr AttrsSchema kPool1D{
    "relax.attrs.Pool1DAttrs",
    "pool_size: each1, strides: each1, dilation: each1, padding: pad1, ceil_mode: bool, "
    "count_include_pad: bool, layout: str, out_layout: str = layout"};
constexpr AttrsSchema kPool2D{
    "relax.attrs.Pool2DAttrs",
    "pool_size: each2, strides: each2, dilation: each2, padding: pad2, ceil_mode: bool, "
    "count_include_pad: bool, layout: str, out_layout: str = layout"};
constexpr AttrsSchema kPool3D{
    "relax.attrs.Pool3DAttrs",
    "pool_size: each3, strides: each3, dilation: each3, padding: pad3, ceil_mode: bool, "
    "count_include_pad: bool, layout: str, out_layout: str = layout"};
constexpr AttrsSchema kAdaptivePool1D{"relax.attrs.AdaptivePool1DAttrs",
                                      "output_size: each1?, layout: str, out_layout: str = layout"};
constexpr AttrsSchema kAdaptivePool2D{"relax.attrs.AdaptivePool2DAttrs",
                                      "output_size: each2?, layout: str, out_layout: str = layout"};
constexpr AttrsSchema kAdaptivePool3D{"relax.attrs.AdaptivePool3DAttrs",
                                      "output_size: each3?, layout: str, out_layout: str = layout"};

constexpr std::string_view kPoolGradient =
    "output_grad, data, pool_size: ints=(1, 1), strides: ints=(1, 1), padding: ints=(0, 0, 0, 0), "
    "dilation: ints=(1, 1), ceil_mode=False, count_include_pad=False, layout='NCHW', "
    "out_layout=None";

constexpr std::array kRows = {
    Row("nn.conv1d",
        "data, weight, strides=1, padding=0, dilation=1, groups=1, data_layout='NCW', "
        "kernel_layout='OIW', out_layout=None, out_dtype=None",
        Convolution<1>, {.attrs = &kConv1D}),
    Row("nn.conv2d",
        "data, weight, strides=1, padding=0, dilation=1, groups=1, data_layout='NCHW', "
        "kernel_layout='OIHW', out_layout=None, out_dtype=None",
        Convolution<2>, {.attrs = &kConv2D}),
    Row("nn.conv3d",
        "data, weight, strides=1, padding=0, dilation=1, groups=1, data_layout='NCDHW', "
        "kernel_layout='OIDHW', out_layout=None, out_dtype=None",
        Convolution<3>, {.attrs = &kConv3D}),
    Row("nn.conv1d_transpose",
        "data, weight, strides=1, padding=0, output_padding=0, dilation=1, groups=1, "
        "data_layout='NCW', kernel_layout='IOW', out_layout=None, out_dtype=None",
        TransposedConvolution<1>, {.attrs = &kConv1DTranspose}),
    Row("nn.conv2d_transpose",
        "data, weight, strides=1, padding=0, output_padding=0, dilation=1, groups=1, "
        "data_layout='NCHW', kernel_layout='IOHW', out_layout=None, out_dtype=None",
        TransposedConvolution<2>, {.attrs = &kConv2DTranspose}),
    Row("nn.conv3d_transpose",
        "data, weight, strides=1, padding=0, output_padding=0, dilation=1, groups=1, "
        "data_layout='NCDHW', kernel_layout='IODHW', out_layout=None, out_dtype=None",
        TransposedConvolution<3>, {.attrs = &kConv3DTranspose, .versions = kAfterOldest}),
    Row("nn.max_pool1d",
        "data, pool_size=1, strides=1, padding=0, dilation=1, ceil_mode=False, "
        "count_include_pad=False, layout='NCW', out_layout=None",
        Pooling<1>, {.attrs = &kPool1D}),
    Row("nn.max_pool2d",
        "data, pool_size=1, strides=1, padding=0, dilation=1, ceil_mode=False, "
        "count_include_pad=False, layout='NCHW', out_layout=None",
        Pooling<2>, {.attrs = &kPool2D}),
    Row("nn.max_pool3d",
        "data, pool_size=1, strides=1, padding=0, dilation=1, ceil_mode=False, "
        "count_include_pad=False, layout='NCDHW', out_layout=None",
        Pooling<3>, {.attrs = &kPool3D}),
    Row("nn.avg_pool1d",
        "data, pool_size=1, strides=1, padding=0, dilation=1, ceil_mode=False, "
        "count_include_pad=True, layout='NCW', out_layout=None",
        Pooling<1>, {.attrs = &kPool1D}),
    Row("nn.avg_pool2d",
        "data, pool_size=1, strides=1, padding=0, dilation=1, ceil_mode=False, "
        "count_include_pad=False, layout='NCHW', out_layout=None",
        Pooling<2>, {.attrs = &kPool2D}),
    Row("nn.avg_pool3d",
        "data, pool_size=1, strides=1, padding=0, dilation=1, ceil_mode=False, "
        "count_include_pad=True, layout='NCDHW', out_layout=None",
        Pooling<3>, {.attrs = &kPool3D}),
    Row("nn.adaptive_avg_pool1d", "data, output_size=None, layout='NCW', out_layout=None",
        AdaptivePooling<1>, {.attrs = &kAdaptivePool1D}),
    Row("nn.adaptive_avg_pool2d", "data, output_size=None, layout='NCHW', out_layout=None",
        AdaptivePooling<2>, {.attrs = &kAdaptivePool2D}),
    Row("nn.adaptive_avg_pool3d", "data, output_size=None, layout='NCDHW', out_layout=None",
        AdaptivePooling<3>, {.attrs = &kAdaptivePool3D}),
    Row("grad.max_pool2d_backward", kPoolGradient, SameAsOperand<1>, {.attrs = &kPool2D}),
    Row("grad.avg_pool2d_backward", kPoolGradient, SameAsOperand<1>, {.attrs = &kPool2D}),
};

}  // namespace

Rows WindowRows() { return kRows; }

}  // namespace tvmscript::dialect::relax
