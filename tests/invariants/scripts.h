#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "files/script.h"
#include "tvmscript/print/print.h"

namespace tvmscript::files {

/// The printer's options with one of them changed.
struct Style {
  std::string_view name;
  print::Options options;
  /// Whether the text alone tells the same IR.
  bool reads_back = true;
};
std::vector<Style> Styles(dialect::Version version);

void ExpectNested(const syntax::Node& node);
void ExpectJsonRoundTrips(const ir::Object& original, dialect::Version version);
/// Through JSON, the usual text, and the text in those of `styles` that read back.
void ExpectRoundTrips(const ir::Object& original, dialect::Version version,
                      std::span<const Style> styles);

/// Fails the current test unless spans nest, and each whole definition comes back equal from its
/// text, in every style, and from JSON; and unless formatting keeps the tree and is done in one
/// pass. No snapshot can excuse these.
void ExpectInvariants(const Script& script);

}  // namespace tvmscript::files
