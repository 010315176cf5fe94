// `R.image` and `R.vision`: resampling, and the boxes of object detection.

#include <algorithm>
#include <array>

#include "dialect/relax/axis_layout.h"
#include "dialect/relax/call_builder.h"
#include "dialect/relax/values.h"
#include "tvmscript/dialect/differences.h"

namespace tvmscript::dialect::relax {
namespace {

/// The data with `spatial` as its spatial sizes, which are null if they are not known.
Ref<Type> Resampled(const Inference& in, Element element, size_t rank, const Sizes* spatial) {
  const AxisLayout layout(in, "layout", StandardLayout("NC", rank));
  std::optional<Sizes> sizes = layout.Read(0);
  if (!sizes || spatial == nullptr) return element.Ranked(layout.rank());
  sizes->resize(2);
  Append(*sizes, *spatial);
  return element.Sized(layout.Arrange(*sizes));
}

const Sizes* ShapeLiteral(const Inference& in, size_t index) {
  return in.Operand(index).Is<ir::ShapeExpr>() ? &in.Shape(index).values : nullptr;
}

template <size_t kRank>
Ref<Type> Resize(const Inference& in) {
  const Element element = Element::Of(in.Tensor()).As(in.DataTypeAttribute("out_dtype"));
  if (in.Shape(1).ndim != kRank) in.RejectOperand(1, fmt::format("a shape of rank {}", kRank));
  return Resampled(in, element, kRank, ShapeLiteral(in, 1));
}

/// The grid is `(batch, 2, height, width)`, or until 0.25 `(batch, height, width, 2)`.
Ref<Type> GridSample(const Inference& in) {
  const size_t rank = in.Text("layout") == "NCDHW" ? 3 : 2;
  const Sizes* grid = WrittenSizes(in.Tensor(1));
  const size_t first = HasCoordinatesFirst(in.version()) ? 2 : 1;
  if (grid != nullptr && grid->size() < first + rank)
    std::ignore = in.RankedTensor(1, static_cast<int64_t>(rank) + 2);
  Sizes spatial;
  if (grid != nullptr) Append(spatial, std::span(*grid).subspan(first, rank));
  return Resampled(in, Element::Of(in.Tensor()), rank, grid != nullptr ? &spatial : nullptr);
}

/// Rejects an operand whose size on `axis` is a constant other than the constant `expected`.
void RequireSize(const Inference& in, size_t index, size_t axis, const Size& expected) {
  const Sizes* sizes = WrittenSizes(in.Tensor(index));
  if (sizes == nullptr || !(*sizes)[axis]->Is<ir::IntImm>() || !expected->Is<ir::IntImm>()) return;
  if (in.Equal((*sizes)[axis], expected)) return;
  in.RejectOperand(index, fmt::format("a size of {} on axis {}", Describe(*expected), axis));
}

Ref<Type> AffineGrid(const Inference& in) {
  const TensorType& matrices = in.Tensor(0, 3);
  const int64_t rank = in.Shape(1).ndim;
  const bool volumes = HasAffineVolumes(in.version());
  if (rank != 2 && !(rank == 3 && volumes))
    in.RejectOperand(1, volumes ? "a shape of rank 2 or 3" : "a shape of rank 2");
  RequireSize(in, 0, 1, Constant(rank));
  RequireSize(in, 0, 2, Constant(rank + 1));
  const Element element = Element::Of(matrices);
  if (WrittenSizes(matrices) == nullptr || ShapeLiteral(in, 1) == nullptr)
    return element.Ranked(rank + 2);
  Sizes sizes = {WrittenSizes(matrices)->front(), Constant(rank)};
  Append(sizes, *ShapeLiteral(in, 1));
  return element.Sized(std::move(sizes));
}

Ref<Type> PoolRegions(const Inference& in, bool channels_last) {
  const TensorType& data = in.Tensor(0, 4);
  const Sizes* regions = WrittenSizes(in.Tensor(1, 2));
  RequireSize(in, 1, 1, Constant(5));
  if (in.Text("layout") != (channels_last ? "NHWC" : "NCHW")) {
    in.Reject("does not take the layout `{}`", in.Text("layout"));
  }
  if (WrittenSizes(data) == nullptr || regions == nullptr) return Element::Of(data).Ranked(4);
  Sizes sizes = {regions->front()};
  for (const int64_t size : in.Ints("pooled_size")) sizes.push_back(Constant(size));
  Insert(sizes, channels_last ? sizes.size() : 1, (*WrittenSizes(data))[channels_last ? 3 : 1]);
  return Element::Of(data).Sized(std::move(sizes));
}

Ref<Type> RegionPool(const Inference& in) { return PoolRegions(in, false); }

Ref<Type> RegionAlign(const Inference& in) {
  const std::string& mode = in.Text("mode");
  if (mode != "avg" && mode != "max") in.Reject("needs a `mode` of `avg` or `max`, not `{}`", mode);
  return PoolRegions(in, in.Text("layout") == "NHWC");
}

Ref<Type> SuppressAllClasses(const Inference& in) {
  const Sizes& boxes = in.SizedTensor(0, 3);
  const Size& classes = in.SizedTensor(1, 3)[1];
  for (size_t i = 2; i < in.count(); ++i) std::ignore = in.Tensor(i);
  const Element indices = Element::Of(in.Tensor()).As(ir::kInt64);
  if (in.Text("output_format") == "onnx") {
    return TupleOf({indices.Sized({boxes[0] * classes * boxes[1], Constant(3)}),
                    indices.Sized({Constant(1)})});
  }
  const Size count = classes * boxes[1];
  return TupleOf({indices.Sized({boxes[0], count, Constant(2)}),
                  indices.As(ir::kFloat32).Sized({boxes[0], count}), indices.Sized({boxes[0]})});
}

/// Boxes as `(batch, anchors, columns)`, and what is derived from them.
class Boxes {
 public:
  explicit Boxes(const Inference& in)
      : in_(in), data_(in.Tensor(0, 3)), sizes_(WrittenSizes(data_)) {
    RequireColumns("score_index", 0, 1);
    RequireColumns("id_index", -1, 1);
  }

  /// The attribute `name` is the first of `count` columns, and at least `lowest`.
  void RequireColumns(std::string_view name, int64_t lowest, int64_t count) const {
    const auto columns = sizes_ != nullptr ? ConstantOf(*sizes_->back()) : std::nullopt;
    const int64_t first = in_.Int(name);
    if (columns && (first < lowest || *columns < 0 || first > *columns - count)) {
      in_.Reject("has a `{}` of {}, outside the {} columns of its data", name, first, *columns);
    }
  }

  [[nodiscard]] Ref<Type> Same() const {
    return sizes_ != nullptr ? &data_ : Element::Of(data_).Ranked(3);
  }
  /// `int32` values over the first `rank` axes, and over one more of size 1 if `column` is set.
  [[nodiscard]] Ref<TensorType> Counts(size_t rank, bool column = false) const {
    const Element element = Element::Of(data_).As(ir::kInt32);
    Sizes sizes(rank + (column ? 1 : 0), Constant(1));
    if (sizes_ == nullptr) return element.Ranked(Rank(sizes));
    std::copy_n(sizes_->begin(), rank, sizes.begin());
    return element.Sized(std::move(sizes));
  }

 private:
  const Inference& in_;
  const TensorType& data_;
  const Sizes* sizes_;
};

Ref<Type> ValidCounts(const Inference& in) {
  const Boxes boxes(in);
  return TupleOf({boxes.Counts(1), boxes.Same(), boxes.Counts(2)});
}

Ref<Type> Suppress(const Inference& in) {
  const Boxes boxes(in);
  boxes.RequireColumns("coord_start", 0, 4);
  for (const size_t i : {1, 2}) {
    const Ref<TensorType> expected = boxes.Counts(i);
    const Sizes* sizes = WrittenSizes(in.Tensor(i, expected->ndim));
    if (Conflict(in.Tensor(i).dtype.get(), expected->dtype.get()) ||
        (sizes != nullptr && expected->shape && in.MayDiffer(*sizes, *WrittenSizes(*expected)))) {
      in.RejectOperand(i, fmt::format("`{}`", Describe(*expected)));
    }
  }
  if (!in.Flag("return_indices")) return boxes.Same();
  List<Type> outputs = {boxes.Counts(2), boxes.Counts(1, true)};
  if (in.Node<ir::Float>("soft_nms_sigma").value > 0) outputs.insert(outputs.begin(), boxes.Same());
  return TupleOf(std::move(outputs));
}

/// Scores are `(batch, classes, anchors)`, offsets `(batch, 4 * anchors)`, anchors `(1, anchors,
/// 4)`.
Ref<Type> DecodeBoxes(const Inference& in) {
  const Sizes* scores = WrittenSizes(in.Tensor(0, 3));
  const Sizes* offsets = WrittenSizes(in.Tensor(1, 2));
  std::ignore = in.Tensor(2, 3);
  if (in.Node<ir::Array>("variances").items.size() != 4) in.Reject("needs 4 `variances`");
  in.RequireSameDataType(0, 1);
  in.RequireSameDataType(0, 2);
  if (offsets != nullptr && ConstantOf(*offsets->back()).value_or(0) % 4 != 0) {
    in.RejectOperand(1, "4 offsets for each anchor");
  }
  RequireSize(in, 2, 0, Constant(1));
  RequireSize(in, 2, 2, Constant(4));
  const Element element = Element::Of(in.Tensor());
  if (scores == nullptr) return TupleOf({element.Ranked(3), element.Ranked(3)});
  RequireSize(in, 1, 0, scores->front());
  RequireSize(in, 1, 1, scores->back() * 4);
  RequireSize(in, 2, 1, scores->back());
  return TupleOf({element.Sized({scores->front(), scores->back(), Constant(4)}), &in.Tensor()});
}

/// One size stands for all `rank` of them.
void ReadSize(CallBuilder& call, size_t rank, bool from_list) {
  Ref<Object> size = call.Argument("size");
  const std::span<const Ref<Object>> items = ItemsOf(size);
  const auto* expr = size.As<Expr>();
  const bool lone = size.As<ir::Array>() != nullptr ? from_list && items.size() == 1
                                                    : expr == nullptr || expr->is_prim();
  if (lone) size = Make<ir::Array>(List<Object>(rank, items[0]));
  call.operands().push_back(call.Operand("size", size, Coercion::kShape));
}

void ReadGridSize(CallBuilder& call) { ReadSize(call, 2, false); }

template <size_t kRank>
void ReadSizeAndRegion(CallBuilder& call) {
  ReadSize(call, kRank, true);
  const Ref<Object>& given = call.Argument("roi");
  List<Object> region;
  for (const Ref<Object>& item : ItemsOf(given)) {
    const std::optional<double> bound = given ? NumberOf(item.get()) : 0.0;
    if (!bound) call.RejectArgument("roi", DescribeFormat({Coercion::kFloats}), item.get());
    region.emplace_back(arith::Literal(*bound));
  }
  if (given.As<ir::Array>() == nullptr) region = List<Object>(2 * kRank, region[0]);
  call.Attribute("roi") = Make<ir::Array>(std::move(region));
}

constexpr AttrsSchema kResize2D{
    "relax.attrs.Resize2DAttrs",
    "roi: custom, layout: str, method: str, coordinate_transformation_mode: str, rounding_method: "
    "str, cubic_alpha: float, cubic_exclude: int, extrapolation_value: float, out_dtype: dtype?"};
constexpr AttrsSchema kResize3D{"relax.attrs.Resize3DAttrs", kResize2D.fields};
constexpr AttrsSchema kGridSample{
    "relax.attrs.GridSampleAttrs",
    "method: str, layout: str, padding_mode: str, align_corners: bool"};
constexpr AttrsSchema kAffineGrid{"relax.attrs.AffineGridAttrs", "align_corners: bool"};
constexpr AttrsSchema kRegionPool{"relax.attrs.ROIPoolAttrs",
                                  "pooled_size: each2, spatial_scale: float, layout: str"};
constexpr AttrsSchema kRegionAlign{"relax.attrs.ROIAlignAttrs",
                                   "pooled_size: each2, spatial_scale: float, sample_ratio: int, "
                                   "aligned: bool, layout: str, mode: str"};
constexpr AttrsSchema kSuppressAllClasses{"relax.attrs.AllClassNonMaximumSuppressionAttrs",
                                          "output_format: str"};
constexpr AttrsSchema kValidCounts{"relax.attrs.GetValidCountsAttrs",
                                   "score_threshold: float, id_index: int, score_index: int"};
constexpr AttrsSchema kSuppress{
    "relax.attrs.NonMaximumSuppressionAttrs",
    "max_output_size: int, iou_threshold: float, force_suppress: bool, top_k: int, coord_start: "
    "int, score_index: int, id_index: int, return_indices: bool, invalid_to_bottom: bool, "
    "soft_nms_sigma: float, score_threshold: float"};
constexpr AttrsSchema kDecode{
    "relax.attrs.MultiboxTransformLocAttrs",
    "clip: bool, threshold: float, variances: floats, keep_background: bool, apply_softmax: bool"};
constexpr AttrsSchema kDecodeWithSoftmax{
    kDecode.type_key, "clip: bool, threshold: float, variances: floats, keep_background: bool"};

constexpr std::array kRows = {
    Row("image.resize2d",
        "data, size: custom, roi=None, layout='NCHW', method='linear', "
        "coordinate_transformation_mode='half_pixel', rounding_method='round', cubic_alpha=-0.75, "
        "cubic_exclude=0, extrapolation_value=0.0, out_dtype=None",
        Resize<2>, {.attrs = &kResize2D, .adjust = ReadSizeAndRegion<2>}),
    Row("image.resize3d",
        "data, size: custom, roi=None, layout='NCDHW', method='linear', "
        "coordinate_transformation_mode='half_pixel', rounding_method='', cubic_alpha=-0.75, "
        "cubic_exclude=0, extrapolation_value=0.0, out_dtype=None",
        Resize<3>, {.attrs = &kResize3D, .adjust = ReadSizeAndRegion<3>, .versions = kAfterOldest}),
    Row("image.grid_sample",
        "data, grid, method='bilinear', layout='NCHW', padding_mode='zeros', align_corners=False",
        GridSample, {.attrs = &kGridSample}),
    Row("image.affine_grid", "data, size: custom, align_corners=True", AffineGrid,
        {.attrs = &kAffineGrid, .adjust = ReadGridSize, .versions = Since(Version::k26)}),
    Row("image.affine_grid", "data, size: custom", AffineGrid,
        {.adjust = ReadGridSize, .versions = {Version::k24, Version::k25}}),
    Row("vision.roi_pool", "data, rois, pooled_size, spatial_scale, layout='NCHW'", RegionPool,
        {.attrs = &kRegionPool, .versions = kAfterOldest}),
    Row("vision.roi_align",
        "data, rois, pooled_size, spatial_scale, sample_ratio=-1, aligned=False, layout='NCHW', "
        "mode='avg'",
        RegionAlign, {.attrs = &kRegionAlign, .versions = kAfterOldest}),
    Row("vision.all_class_non_max_suppression",
        "boxes, scores, max_output_boxes_per_class, iou_threshold, score_threshold, "
        "output_format='onnx'",
        SuppressAllClasses, {.attrs = &kSuppressAllClasses}),
    Row("vision.get_valid_counts", "data, score_threshold=0, id_index=0, score_index=1",
        ValidCounts, {.attrs = &kValidCounts, .versions = kAfterOldest}),
    Row("vision.non_max_suppression",
        "data, valid_count, indices, max_output_size=-1, iou_threshold=0.5, force_suppress=False, "
        "top_k=-1, coord_start=2, score_index=1, id_index=0, return_indices=True, "
        "invalid_to_bottom=False, soft_nms_sigma=0.0, score_threshold=0.0",
        Suppress, {.attrs = &kSuppress, .versions = kAfterOldest}),
    Row("vision.multibox_transform_loc",
        "cls_pred, loc_pred, anchor, clip=False, threshold=0.0, variances=(1.0, 1.0, 1.0, 1.0), "
        "keep_background=True, apply_softmax=True",
        DecodeBoxes, {.attrs = &kDecode, .versions = Since(Version::k27)}),
    Row("vision.multibox_transform_loc",
        "cls_pred, loc_pred, anchor, clip=False, threshold=0.0, variances=(1.0, 1.0, 1.0, 1.0), "
        "keep_background=True",
        DecodeBoxes, {.attrs = &kDecodeWithSoftmax, .versions = {Version::k24, Version::k26}}),
};

}  // namespace

Rows VisionRows() { return kRows; }

}  // namespace tvmscript::dialect::relax
