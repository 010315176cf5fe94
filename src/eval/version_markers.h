#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tvmscript/dialect/version.h"
#include "tvmscript/syntax/node.h"

namespace tvmscript::eval {

/// A spelling that only some releases have.
struct VersionMarker {
  enum class Weight : uint8_t {
    kImport,   ///< Proof, and where proofs conflict, what the author runs.
    kProof,    ///< Other releases reject it.
    kHint,     ///< Other releases accept it, so it counts only where no proof is against it.
    kPrinted,  ///< A hint, but only in a dump: people write it in every release.
  };

  dialect::Versions versions;
  Weight weight = Weight::kProof;
  /// A dotted name that starts with `I`, `T`, `R` or `tvm`, whatever the file calls those, or with
  /// `*` for any value. Empty for any function of a dialect.
  std::string_view path;
  /// A keyword argument that the call of `path` must have.
  std::string_view keyword;
  /// A condition on the keyword's value or, without a keyword, on the call.
  bool (*test)(const syntax::Node&) = nullptr;

  [[nodiscard]] bool is_proof() const { return weight <= Weight::kProof; }
};

std::span<const VersionMarker> VersionMarkers();

}  // namespace tvmscript::eval
