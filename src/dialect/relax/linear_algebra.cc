// Products of matrices and tensors.

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "dialect/relax/call_builder.h"
#include "dialect/relax/inference.h"

namespace tvmscript::dialect::relax {
namespace {

/// The sizes before the last two.
std::span<const Size> BatchSizes(const Sizes& sizes) {
  return std::span(sizes).first(std::max<size_t>(sizes.size(), 2) - 2);
}

Ref<Type> Matmul(const Inference& in) {
  const TensorType& left = in.Tensor(0);
  const TensorType& right = in.Tensor(1);
  const PrimType* dtype = in.DataTypeAttribute("out_dtype");
  const Element element{dtype != nullptr ? dtype : in.CommonDataType(0, 1),
                        AgreedDevice({&left, &right})};
  if (left.ndim == kAnyRank || right.ndim == kAnyRank) return element.Ranked(kAnyRank);
  if (left.ndim == 0 || right.ndim == 0) in.RejectPair(0, 1, "tensors of rank 1 or more");
  // A vector has no rows on the left, and no columns on the right.
  const bool has_rows = left.ndim > 1;
  const bool has_columns = right.ndim > 1;
  const int64_t rank =
      std::max({left.ndim, right.ndim, int64_t{2}}) - (has_rows ? 0 : 1) - (has_columns ? 0 : 1);
  const Sizes* a = WrittenSizes(left);
  const Sizes* b = WrittenSizes(right);
  if (a == nullptr || b == nullptr) return element.Ranked(rank);
  std::optional<Sizes> sizes = in.Broadcast(BatchSizes(*a), BatchSizes(*b));
  if (!sizes) return element.Ranked(rank);
  const Size& depth = (*b)[BatchSizes(*b).size()];
  if (in.Differ(a->back(), depth)) {
    in.Reject("cannot multiply `{}` by `{}`: the inner sizes {} and {} differ", DescribeSizes(*a),
              DescribeSizes(*b), Describe(*a->back()), Describe(*depth));
  }
  if (has_rows) sizes->push_back((*a)[a->size() - 2]);
  if (has_columns) sizes->push_back(b->back());
  return element.Sized(std::move(*sizes));
}

Ref<Type> Outer(const Inference& in) {
  const Sizes* a = WrittenSizes(in.RankedTensor(0, 1));
  const Sizes* b = WrittenSizes(in.RankedTensor(1, 1));
  const Element element{in.Tensor().dtype.get()};
  return a != nullptr && b != nullptr ? element.Sized({a->front(), b->front()}) : element.Ranked(2);
}

/// The subscripts of `R.einsum`, in which an ellipsis is one `.`.
class Equation {
 public:
  explicit Equation(const Inference& in) : in_(in), inputs_(1) {
    std::string* term = &inputs_.back();
    for (std::string_view rest = in.Text("subscripts"); !rest.empty();) {
      const char first = rest.front();
      size_t length = 1;
      if (rest.starts_with("...") && term->find('.') == std::string::npos) {
        *term += '.';
        length = 3;
      } else if (rest.starts_with("->") && !output_) {
        term = &output_.emplace();
        length = 2;
      } else if (first == ',' && !output_) {
        term = &inputs_.emplace_back();
      } else if (std::isalpha(static_cast<unsigned char>(first)) != 0) {
        *term += first;
      } else if (first != ' ') {
        in.Reject("cannot read the subscripts `{}`", in.Text("subscripts"));
      }
      rest.remove_prefix(length);
    }
  }

  Sizes Solve(const std::vector<const TensorType*>& tensors) {
    if (tensors.size() != inputs_.size()) {
      in_.Reject("has subscripts for {} tensors, not {}", inputs_.size(), tensors.size());
    }
    for (size_t i = 0; i < tensors.size(); ++i) Measure(inputs_[i], *WrittenSizes(*tensors[i]));
    Sizes sizes;
    for (const char label : output_ ? *output_ : ImpliedOutput()) {
      const auto found = sizes_.find(label);
      if (found != sizes_.end()) {
        Append(sizes, found->second);
      } else if (label != '.') {
        in_.Reject("has the subscript `{}` only in its output", label);
      }
    }
    return sizes;
  }

 private:
  void Measure(std::string_view term, std::span<const Size> sizes) {
    const bool elided = term.find('.') != std::string_view::npos;
    const size_t named = term.size() - (elided ? 1 : 0);
    if (elided ? sizes.size() < named : sizes.size() != named) {
      in_.Reject("has {} subscripts for the shape `{}`", named, DescribeSizes(sizes));
    }
    const size_t unnamed = sizes.size() - named;
    for (const char label : term) {
      const size_t count = label == '.' ? unnamed : 1;
      Merge(sizes_[label], sizes.first(count));
      sizes = sizes.subspan(count);
    }
  }

  /// Broadcasts, but takes a symbol to fit a constant, and two symbols to give the larger.
  void Merge(Sizes& known, std::span<const Size> sizes) const {
    while (known.size() < sizes.size()) Insert(known, 0, Constant(1));
    for (size_t i = 0; i < sizes.size(); ++i) {
      Size& size = known[known.size() - sizes.size() + i];
      if (const auto both = in_.Broadcast({&size, 1}, sizes.subspan(i, 1))) {
        size = both->front();
      } else if (!size->Is<ir::IntImm>()) {
        size = sizes[i]->Is<ir::IntImm>() ? sizes[i] : Max(size, sizes[i]);
      }
    }
  }

  /// The ellipsis, then in order each label that occurs once.
  [[nodiscard]] std::string ImpliedOutput() const {
    std::string all;
    for (const std::string& term : inputs_) all += term;
    std::string output;
    for (const auto& [label, sizes] : sizes_) {
      if (label == '.' || std::ranges::count(all, label) == 1) output += label;
    }
    return output;
  }

  const Inference& in_;
  std::vector<std::string> inputs_;
  std::optional<std::string> output_;
  std::map<char, Sizes> sizes_;
};

Ref<Type> Einsum(const Inference& in) {
  const std::vector<const TensorType*> tensors = in.Tensors(0);
  const Element element{tensors[0]->dtype.get(), AgreedDevice(tensors)};
  for (const TensorType* tensor : tensors) {
    if (Conflict(tensor->dtype.get(), element.dtype) ||
        !tensor->dtype != (element.dtype == nullptr)) {
      in.RejectOperand(0, "tensors of one dtype");
    }
    if (WrittenSizes(*tensor) == nullptr) return element.Ranked(tensor->ndim);
  }
  return element.Sized(Equation(in).Solve(tensors));
}

/// `data @ weight.T + bias`
void ExpandLinear(CallBuilder& call) {
  const List<Expr>& operands = call.operands();
  const Ref<Expr> product = call.Call(
      "matmul",
      {operands[0], call.Call("permute_dims", {operands[1]}), call.Argument("out_dtype")});
  call.Replace(operands.size() > 2 ? call.Call("add", {product, operands[2]}) : product);
}

constexpr AttrsSchema kMatmul{"relax.attrs.MatmulAttrs", "out_dtype: dtype?"};
constexpr AttrsSchema kEinsum{"relax.attrs.EinsumAttrs", "subscripts: str"};

constexpr std::array kRows = {
    Row("matmul", "x1, x2, out_dtype=None", Matmul,
        {.attrs = &kMatmul, .distribute = DistributeMatmul}),
    Row("linear", "data, weight, bias=None, out_dtype: custom=None", nullptr,
        {.adjust = ExpandLinear}),
    Row("outer", "x1, x2", Outer),
    Row("einsum", "operands: tuple, subscripts", Einsum, {.attrs = &kEinsum}),
};

}  // namespace

Rows LinearAlgebraRows() { return kRows; }

}  // namespace tvmscript::dialect::relax
