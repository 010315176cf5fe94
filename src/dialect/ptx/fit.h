#pragma once

#include "grammar.h"

/// Whether arguments fit one form of an instruction. Trying a form is no mistake, so nothing here
/// throws, but for a number that its register cannot hold.
namespace tvmscript::dialect::ptx {

/// Why a form does not fit.
struct Misfit {
  /// In the order of checking, so the form with the latest is the one that was most likely meant.
  enum class Stage : uint8_t { kMissingModifier, kExclusion, kCount, kOperand };

  Stage stage = Stage::kMissingModifier;
  /// Decides within a stage: the higher, the nearer the form came to fitting.
  ptrdiff_t progress = 0;
  /// What follows the instruction in a sentence: "takes 3 operands".
  std::string complaint;
  Span span = {};
  /// In place of a complaint: the tokens of the first modifier that is missing.
  std::vector<std::string_view> missing = {};
};

/// Appends the arguments of the call to `args`, with operands converted as the form has them.
std::optional<Misfit> Fit(const Candidate& candidate, const PtxArguments& arguments,
                          ir::List<ir::Expr>& args);

}  // namespace tvmscript::dialect::ptx
