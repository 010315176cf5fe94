#pragma once

#include <fmt/core.h>

#include <optional>
#include <tuple>
#include <vector>

#include "dialect/relax/sizes.h"
#include "dialect/relax/table.h"

namespace tvmscript::dialect::relax {

/// A set of dtypes that an operator accepts.
struct DataTypes {
  std::string_view description;
  bool (*contains)(DataType);
};

inline constexpr DataTypes kFloats{
    "a float dtype",
    [](DataType dtype) { return dtype.is_float() || dtype.code == DataType::Code::kBFloat; }};
inline constexpr DataTypes kIntegers{"an integer dtype",
                                     [](DataType dtype) { return dtype.is_integer(); }};
inline constexpr DataTypes kSignedIntegers{"a signed integer dtype",
                                           [](DataType dtype) { return dtype.is_int(); }};
inline constexpr DataTypes kOnlyInt64{"the dtype `int64`",
                                      [](DataType dtype) { return dtype == ir::kInt64; }};
inline constexpr DataTypes kOnlyBool{"the dtype `bool`",
                                     [](DataType dtype) { return dtype.is_bool(); }};

/// A call as an inference rule sees it. Operands go by position and attributes by name; whatever
/// is missing or of the wrong kind is rejected. A distributed tensor reads as its whole tensor.
class Inference : public Prover {
 public:
  Inference(const RelaxOperator& op, const ir::Call& call, const RelaxTypeContext& context)
      : Prover(context), op_(op), call_(call) {}

  [[nodiscard]] const RelaxOperator& op() const { return op_; }
  [[nodiscard]] const ir::Call& call() const { return call_; }
  [[nodiscard]] size_t count() const { return call_.args.size(); }

  [[nodiscard]] const Expr& Operand(size_t index) const;
  [[nodiscard]] const Type& TypeOf(size_t index) const;
  [[nodiscard]] const TensorType& Tensor(size_t index = 0) const;
  /// A tensor whose rank is `rank` or open.
  [[nodiscard]] const TensorType& Tensor(size_t index, int64_t rank) const;
  /// A tensor whose rank is known to be `rank`.
  [[nodiscard]] const TensorType& RankedTensor(size_t index, int64_t rank) const;
  /// The sizes of a tensor of that rank, whose type must spell them out.
  [[nodiscard]] const Sizes& SizedTensor(size_t index, int64_t rank) const;
  /// The fields of a tuple of at least one tensor.
  [[nodiscard]] std::vector<const TensorType*> Tensors(size_t index) const;
  [[nodiscard]] const ShapeType& Shape(size_t index) const;
  /// The TIR expression of a scalar.
  [[nodiscard]] Size Scalar(size_t index) const;
  /// The operand, or what it is bound to if it is a variable.
  [[nodiscard]] const Expr& Resolved(size_t index) const;

  /// Null for `None`.
  [[nodiscard]] const Object* Attribute(std::string_view name) const;
  template <class T>
  [[nodiscard]] const T& Node(std::string_view name) const {
    const Object* value = Attribute(name);
    if (value == nullptr || !value->Is<T>()) RejectAttribute(name);
    return value->To<T>();
  }
  [[nodiscard]] bool Has(std::string_view name) const { return Attribute(name) != nullptr; }
  [[nodiscard]] bool Flag(std::string_view name) const { return Node<ir::Bool>(name).value; }
  [[nodiscard]] const std::string& Text(std::string_view name) const {
    return Node<ir::String>(name).value;
  }
  [[nodiscard]] int64_t Int(std::string_view name) const;
  /// Rejects one that is not positive.
  [[nodiscard]] int64_t Positive(std::string_view name) const;
  /// Those of a list, or a lone one; none for `None`.
  [[nodiscard]] std::vector<int64_t> Ints(std::string_view name) const;
  /// Null if the attribute leaves the dtype open.
  [[nodiscard]] const PrimType* DataTypeAttribute(std::string_view name) const;

  /// `axis` counted from the front. It must be one of `rank`.
  [[nodiscard]] size_t Axis(int64_t axis, int64_t rank) const;
  /// Likewise, and no two may be the same.
  [[nodiscard]] std::vector<size_t> Axes(std::span<const int64_t> axes, int64_t rank) const;

  /// An open dtype passes.
  void RequireDataType(size_t index, const DataTypes& allowed) const;
  void RequireDataType(size_t index, const PrimType* dtype, const DataTypes& allowed) const;
  void RequireSameDataType(size_t first, size_t second) const;
  /// The dtype of arithmetic on two operands, or null if either leaves it open. A `bool` mixes with
  /// any other, and the first operand decides.
  [[nodiscard]] const PrimType* CommonDataType(size_t first, size_t second) const;
  [[nodiscard]] const ir::VDevice* CommonDevice(size_t first, size_t second) const;
  /// Nothing if that depends on the values of symbols.
  [[nodiscard]] std::optional<Sizes> Broadcast(std::span<const Size> a,
                                               std::span<const Size> b) const;

  /// Throws an `Error` whose message starts with the operator's name.
  template <class... Args>
  [[noreturn]] void Reject(fmt::format_string<const Args&...> message, const Args&... args) const {
    RejectWith(message, fmt::make_format_args(args...));
  }
  /// "needs `expected` for `x`, not" its type.
  [[noreturn]] void RejectOperand(size_t index, std::string_view expected) const;
  /// "needs `expected`, but" the types of both.
  [[noreturn]] void RejectPair(size_t first, size_t second, std::string_view expected) const;
  /// For more than `limits::kInferredCount` of `things`.
  [[noreturn]] void RejectCount(int64_t count, std::string_view things) const;

 private:
  [[noreturn]] void RejectWith(fmt::string_view message, fmt::format_args arguments) const;
  [[noreturn]] void RejectAttribute(std::string_view name) const;
  [[nodiscard]] std::string NameOf(size_t index) const;

  const RelaxOperator& op_;
  const ir::Call& call_;
};

/// Rules that operators of several families share.
template <size_t kIndex>
Ref<Type> SameAsOperand(const Inference& in) {
  return in.Operand(kIndex).ty;
}
Ref<Type> SameTensor(const Inference& in);
Ref<Type> SameFloatTensor(const Inference& in);
Ref<Type> NoValue(const Inference& in);
Ref<Type> AnyValue(const Inference& in);

/// Rules for distributed tensors, by how the axes of the operands reach the result.
Ref<Type> DistributeUnary(const Inference& in);
Ref<Type> DistributeBinary(const Inference& in);
Ref<Type> DistributeReduction(const Inference& in);
Ref<Type> DistributeSoftmax(const Inference& in);
Ref<Type> DistributeMatmul(const Inference& in);
Ref<Type> DistributePermutation(const Inference& in);
Ref<Type> DistributeReshape(const Inference& in);

/// For `R.permute_dims`: the operand's axis for each of the result's.
std::vector<size_t> Permutation(const Inference& in);

/// Until 0.25: the value of a call such as `R.inspect.tensor_ndim(x)` if it is known, or null.
Ref<Expr> KnownProperty(const Inference& in);

}  // namespace tvmscript::dialect::relax
