#pragma once

#include "tvmscript/dialect/version.h"

/// The small differences between releases, each of which one or two places ask about. Those that
/// shape the whole language stand in version.h.
namespace tvmscript::dialect {

// Names and spellings.

/// The names of intrinsics start with `tirx.`, and not with `tir.`.
constexpr bool HasTirxOperators(Version version) { return version >= Version::k24; }
/// Some of them start with `prim.`.
constexpr bool HasPrimOperators(Version version) { return version >= Version::k27; }
/// `f32` is a name of `float32`.
constexpr bool HasShortDTypeNames(Version version) { return version >= Version::k26; }
/// A pointer to a tensor map is `T.TensorMap()`, and not `T.handle("tensormap")`.
constexpr bool HasTensorMapAnnotation(Version version) { return version >= Version::k25; }

// Targets.

/// A target may be written as `llvm -mcpu=...`.
constexpr bool HasTargetCommandLines(Version version) { return version <= Version::k23; }
/// What TVM derives about the processor is part of the configuration, as `feature.*`, and no field.
constexpr bool HasFeatureEntries(Version version) { return version >= Version::k24; }

// TIR.

/// A pointer is a scalar like any other, and only `T.let[...]` keeps what it points to.
constexpr bool HasMutablePointers(Version version) { return version == Version::k25; }
/// Only a buffer's data variable tells which buffer a view is of.
constexpr bool HasViewsByData(Version version) { return version == Version::k25; }
/// `B = A` is an error for a buffer that has a name.
constexpr bool RejectsBufferAliases(Version version) { return version == Version::k25; }
/// The value of a `T.attr` cannot be a pointer.
constexpr bool RejectsPointerAttributes(Version version) { return version == Version::k26; }
/// A tile copy is checked when it is built.
constexpr bool ChecksTileCopies(Version version) { return version >= Version::k26; }
/// The only scalars that `T.reinterpret` makes of a pointer are 64-bit integers.
constexpr bool ChecksPointerCasts(Version version) { return version >= Version::k27; }
/// A region is an expression, so a call may have one as an argument.
constexpr bool HasRegionExpressions(Version version) { return version >= Version::k27; }

// Relax.

/// A constant is an `ir.GenericConst`, and not a `relax.expr.Constant`.
constexpr bool HasGenericConstants(Version version) { return version >= Version::k27; }
/// A string has the type `I.StringType()`, and is not an `R.Any` like any other object.
constexpr bool HasStringType(Version version) { return version >= Version::k27; }
/// The grid of `grid_sample` is `(batch, 2, height, width)`, and not `(batch, height, width, 2)`.
constexpr bool HasCoordinatesFirst(Version version) { return version >= Version::k26; }
/// `affine_grid` also takes a shape of rank 3.
constexpr bool HasAffineVolumes(Version version) { return version >= Version::k26; }

}  // namespace tvmscript::dialect
