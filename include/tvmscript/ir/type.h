#pragma once

#include <string>

#include "tvmscript/ir/data_type.h"
#include "tvmscript/ir/object.h"

namespace tvmscript::ir {

struct DeviceMesh;
struct Expr;
struct Layout;
struct Placement;
struct Var;
struct VDevice;

struct Type : Object {
  static constexpr KindRange kKinds{Kind::kPrimType, Kind::kUnknownType};
};

/// `T.int32`. There is one immortal node for each dtype.
struct PrimType : Type {
  static constexpr KindRange kKinds{Kind::kPrimType};
  DataType dtype;
  static void Fields(auto& list) { list.Field("dtype", &PrimType::dtype); }
  static const PrimType* Get(DataType dtype);
};

/// `T.handle("float32", "shared")`. From 0.26 on a bare `T.handle` is a global pointer to void;
/// before, it is the `PrimType` of the dtype `handle`.
struct PointerType : Type {
  static constexpr KindRange kKinds{Kind::kPointerType};
  Ref<Type> element_type;
  std::string storage_scope;
  static void Fields(auto& list) {
    list.Field("element_type", &PointerType::element_type)
        .Field("storage_scope", &PointerType::storage_scope);
  }
};

/// A type with no fields, and so with one immortal node.
template <Kind kKind>
struct UnitType : Type {
  static constexpr KindRange kKinds{kKind};
  static const UnitType* Get() {
    static constexpr UnitType kNode{{Object::Immortal(kKind, kKind == Kind::kUnknownType)}};
    return &kNode;
  }
};

using StringType = UnitType<Kind::kStringType>;        ///< `I.StringType()`
using TensorMapType = UnitType<Kind::kTensorMapType>;  ///< `T.TensorMap()`
using AnyType = UnitType<Kind::kAnyType>;              ///< `R.Any`, once `R.Object`
using UnknownType = UnitType<Kind::kUnknownType>;      ///< What the script does not tell.

/// `R.Tuple(a, b)`. The empty tuple is the type of no value.
struct TupleType : Type {
  static constexpr KindRange kKinds{Kind::kTupleType};
  List<Type> fields;
  static void Fields(auto& list) { list.Field("fields", &TupleType::fields); }
  static const TupleType* Void();
};

/// `T.Buffer((n, 4), "float32")`. A buffer is a variable of this type.
struct BufferType : Type {
  static constexpr KindRange kKinds{Kind::kBufferType};
  static constexpr int64_t kDefaultAlignment = 64;
  Ref<PrimType> dtype;
  std::string storage_scope = "global";
  List<Expr> shape;
  List<Expr> strides;
  Ref<Expr> elem_offset;
  int64_t data_alignment = kDefaultAlignment;
  int64_t offset_factor = 1;
  Ref<Layout> layout;
  List<Expr> allocated_addr;
  /// Until 0.25: the pointer to the elements, which aliases share.
  Ref<Var> data;
  /// Until 0.25, for a parameter: the handle that `T.match_buffer` unpacks.
  Ref<Var> handle;
  bool auto_broadcast = false;
  List<Expr> axis_separators;
  static void Fields(auto& list) {
    list.Field("dtype", &BufferType::dtype)
        .Field("storage_scope", &BufferType::storage_scope)
        .Field("shape", &BufferType::shape)
        .Field("strides", &BufferType::strides)
        .Field("elem_offset", &BufferType::elem_offset)
        .Field("data_alignment", &BufferType::data_alignment)
        .Field("offset_factor", &BufferType::offset_factor)
        .Field("layout", &BufferType::layout)
        .Field("allocated_addr", &BufferType::allocated_addr)
        .Legacy("data", &BufferType::data)
        .Legacy("handle", &BufferType::handle)
        .Legacy("auto_broadcast", &BufferType::auto_broadcast)
        .Legacy("axis_separators", &BufferType::axis_separators);
  }
};

/// `R.Prim("int64")` or `R.Prim(value=n)`: until 0.25, the type of every Relax scalar.
struct ScalarType : Type {
  static constexpr KindRange kKinds{Kind::kScalarType};
  Ref<PrimType> dtype;
  Ref<Expr> value;  ///< Null if only the dtype is known.
  static void Fields(auto& list) {
    list.Field("dtype", &ScalarType::dtype).Field("value", &ScalarType::value);
  }
};

inline constexpr int64_t kAnyRank = -1;

/// `R.Shape([n, 4])`, `R.Shape(ndim=2)`
struct ShapeType : Type {
  static constexpr KindRange kKinds{Kind::kShapeType};
  int64_t ndim = kAnyRank;
  bool has_values = false;
  List<Expr> values;
  static void Fields(auto& list) {
    list.Field("ndim", &ShapeType::ndim)
        .Field("has_values", &ShapeType::has_values)
        .Field("values", &ShapeType::values);
  }
};

/// `R.Tensor((n, 4), "float32")`. What the type leaves open is null, or `kAnyRank`.
struct TensorType : Type {
  static constexpr KindRange kKinds{Kind::kTensorType};
  Ref<Expr> shape;  ///< A `ShapeExpr`, or a variable of `ShapeType`.
  Ref<PrimType> dtype;
  Ref<VDevice> vdevice;
  int64_t ndim = kAnyRank;
  static void Fields(auto& list) {
    list.Field("shape", &TensorType::shape)
        .Field("dtype", &TensorType::dtype)
        .Field("vdevice", &TensorType::vdevice)
        .Field("ndim", &TensorType::ndim);
  }
};

/// `R.DTensor((n, 4), "float32", "mesh[0]", "S[0], R")`
struct DTensorType : Type {
  static constexpr KindRange kKinds{Kind::kDTensorType};
  Ref<TensorType> tensor_ty;
  Ref<DeviceMesh> device_mesh;
  Ref<Placement> placement;
  static void Fields(auto& list) {
    list.Field("tensor_ty", &DTensorType::tensor_ty)
        .Field("device_mesh", &DTensorType::device_mesh)
        .Field("placement", &DTensorType::placement);
  }
};

/// `R.Callable((a, b), ret, purity)`; a bare `R.Callable` is opaque and takes anything.
struct FuncType : Type {
  static constexpr KindRange kKinds{Kind::kFuncType};
  List<Type> params;
  Ref<Type> ret;
  bool purity = true;
  bool opaque = false;
  /// For an opaque function: the name of the rule that gives a call's type, or empty.
  std::string derive_func;
  static void Fields(auto& list) {
    list.Binder("params", &FuncType::params)
        .Field("ret", &FuncType::ret)
        .Field("purity", &FuncType::purity)
        .Field("opaque", &FuncType::opaque)
        .Field("derive_func", &FuncType::derive_func);
  }
};

/// Whether `type` is the empty tuple.
inline bool IsVoid(const Type& type) {
  const auto* tuple = type.As<TupleType>();
  return tuple != nullptr && tuple->fields.empty();
}

}  // namespace tvmscript::ir
