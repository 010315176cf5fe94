#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tvmscript/dialect/version.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::eval {

/// A spelling that only some releases have.
struct VersionMarker {
  enum class Weight : uint8_t {
    kImport,   ///< Proof, and where proofs conflict, what the author runs.
    kProof,    ///< Other releases reject it.
    kHint,     ///< Other releases accept it, so it counts only where no proof is against it.
    kPrinted,  ///< A hint, but only in a dump: people write it in every release.
  };

  /// Where the path stands, and what `test` is given.
  enum class Place : uint8_t {
    kUse,         ///< Anywhere; with a test, it is called.
    kAnnotation,  ///< At the head of a variable's annotation; the statement.
    kTable,       ///< Before a subscript; the index.
  };

  dialect::Versions versions;
  Weight weight = Weight::kProof;
  /// A dotted name that starts with `I`, `T`, `R`, `tvm` or `metadata`, whatever the file calls
  /// those, or with `*` for any value. Empty for any function of a dialect.
  std::string_view path;
  /// A keyword argument that the call of `path` must have.
  std::string_view keyword;
  /// A condition on the keyword's value or, without a keyword, on the call.
  bool (*test)(const syntax::Node&) = nullptr;
  Place place = Place::kUse;

  [[nodiscard]] bool is_proof() const { return weight <= Weight::kProof; }
};

std::span<const VersionMarker> VersionMarkers();

/// The first size in a definition's signature that is a type parameter or a `TypeVar`; else empty.
Span FindTypeVariable(const syntax::Tree& tree);

}  // namespace tvmscript::eval
