#pragma once

#include <span>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/lint/rule.h"
#include "tvmscript/syntax/tree.h"

/// `# tvmscript: ignore[rule]` and `# tvmscript: file-ignore[rule]`.
namespace tvmscript::lint {

extern const Rule kInvalidSuppression;
extern const Rule kUnusedSuppression;

/// Whether the code means that something could not be read. Silence would then pass for a clean
/// file, so no comment, setting or baseline hides it.
bool IsMandatory(Code code);

/// The rule that a user names, to turn it on or, if `to_ignore`, off. Throws `Error` with
/// `kInvalidSettings` if there is none such, or if it cannot be turned off.
const Rule& RequireRule(std::string_view name, bool to_ignore);

/// Drops the diagnostics that a comment covers, and adds what those of `enabled` find in the
/// comments of `tree`. The diagnostics are in order of place, those of `tree` first, and stay so.
void Suppress(const syntax::Tree& tree, std::span<const Rule* const> enabled,
              Diagnostics& diagnostics);

}  // namespace tvmscript::lint
