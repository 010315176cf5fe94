#pragma once

#include <string>
#include <string_view>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/base/edits.h"
#include "tvmscript/base/function_ref.h"
#include "tvmscript/base/source.h"

/// From fixes to changed files, for every command that rewrites source.
namespace tvmscript::workspace {

/// Makes the fixes among `findings` that belong to `source`, then those that `check` finds in the
/// result, until none is left. A source that cannot be read whole stays as it is. Throws
/// `std::runtime_error` if the fixes break the syntax or do not come to an end.
Edited FixUntilDone(const Source& source, const Diagnostics& findings,
                    FunctionRef<Diagnostics(const Source&)> check);

/// What `git apply` and `patch -p1` take to turn `before` into `after`; empty if they are equal.
std::string UnifiedDiff(std::string_view name, std::string_view before, std::string_view after);
/// Those hunks of such a diff that hold a changed line that `matters`. It gets the line's `-` or
/// `+`, and its offset in `before` or `after`.
std::string Hunks(std::string_view before, std::string_view after,
                  FunctionRef<bool(char mark, size_t offset)> matters);

/// Creates or replaces the file that `path` leads to, so that readers see all of the old text or
/// all of the new. Links and permissions stay, and a read-only file is refused. Throws
/// `std::system_error`.
void ReplaceFile(const std::string& path, std::string_view text);

/// Likewise for the file that `original` was read from, unless it has changed since. Throws
/// `std::runtime_error`.
void ReplaceSource(const Source& original, std::string_view text);

}  // namespace tvmscript::workspace
