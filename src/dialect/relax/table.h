#pragma once

#include <span>
#include <vector>

#include "dialect/relax/nodes.h"
#include "tvmscript/dialect/relax_operators.h"

/// How operators are declared, and what is worked out once from each row.
///
/// A parameter without a type takes the type of the attribute of its name, or else is an `expr`.
/// In a schema, `?` after a type allows `None`, and a default is what `None` becomes: a value, or
/// the name of an earlier field.
namespace tvmscript::dialect::relax {

using Rule = Ref<Type> (*)(const Inference&);

struct RowOptions {
  const AttrsSchema* attrs = nullptr;
  void (*adjust)(CallBuilder&) = nullptr;
  Rule distribute = nullptr;
  Versions versions = {};
  bool pure = true;
  bool tolerates_unknown = false;
};

constexpr RelaxOperator Row(std::string_view name, std::string_view signature, Rule infer,
                            RowOptions options = {}) {
  return {{{Object::Immortal(Kind::kOp), nullptr}, ir::Op::Family::kRelax, name},
          signature,
          options.attrs,
          infer,
          options.distribute,
          options.adjust,
          options.versions,
          options.pure,
          options.tolerates_unknown};
}

/// Before and after TIR and Relax came to share their types.
inline constexpr Versions kSeparateTypes = Until(Version::k25);
inline constexpr Versions kUnifiedTypes = Since(Version::k26);
inline constexpr Versions kAfterOldest = Since(Version::k24);

using Rows = std::span<const RelaxOperator>;

Rows CallRows();
Rows CreationRows();
Rows DistributedRows();
Rows ElementwiseRows();
Rows IndexingRows();
Rows JoiningRows();
Rows LinearAlgebraRows();
Rows NetworkRows();
Rows ReductionRows();
Rows ReshapingRows();
Rows RuntimeRows();
Rows VisionRows();
Rows WindowRows();

/// What a parameter's type asks for. Each is spelt in signatures as in table.cc.
enum class Coercion : uint8_t {
  // Operands, which join the call's arguments in order. One whose default is `None` may be absent.
  kExpr,
  kValue,      ///< Whatever `ToRelax` takes.
  kShape,      ///< A tuple of sizes is a `ShapeExpr`.
  kTuple,      ///< A tuple of expressions is a `Tuple`.
  kArguments,  ///< Likewise, and a lone value is a tuple of one.
  kScalar,
  kExtern,  ///< A string is an `ExternFunc`.
  kDataTypeExpr,
  // Type arguments.
  kTypes,
  kOutputs,  ///< Several types are one tuple.
  kCustom,   ///< Left to the row's `adjust`.
  // Attributes.
  kBool,
  kInt,
  kFloat,
  kString,
  kDataType,
  kInts,
  kFloats,
  kAxes,     ///< An integer is a list of one.
  kPerAxis,  ///< `each2`: one integer for all spatial axes, or one for each.
  kPadding,  ///< `pad2`: likewise, or one for each side.
  kIntImm,
  kFloatImm,
  kDict,
  kIndexMap,
  kVDevice,
  kMesh,
  kPlacement,
};

/// The type of a parameter or an attribute.
struct Format {
  Coercion coercion = Coercion::kExpr;
  uint8_t spatial_rank = 0;
  bool nullable = false;
};

/// A row, parsed.
struct Plan {
  static constexpr size_t kNoField = SIZE_MAX;

  struct Slot {
    Format format;
    size_t field = kNoField;
    Ref<Object> fallback;  ///< The default, boxed.
  };
  struct Field {
    Ref<Object> fallback;
    size_t copied_field = kNoField;
  };

  std::vector<Parameter> parameters;
  std::vector<Slot> slots;  ///< One for each parameter.
  List<ir::String> keys;
  std::vector<Field> fields;  ///< One for each key.

  [[nodiscard]] size_t FieldNamed(std::string_view name) const;
};

const Plan& PlanOf(const RelaxOperator& op);

}  // namespace tvmscript::dialect::relax
