#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tvmscript/dialect/version.h"

/// Where TVM's Python names went from release to release. The script dialects are not covered.
namespace tvmscript::migrate::host {

/// How far a name can be followed.
struct Destination {
  std::string name;
  /// Empty if `name` is the counterpart. Otherwise it ends there: "why; what to do".
  std::string problem;
};

/// Whether the dotted `name` is `prefix` or lies under it.
bool IsUnder(std::string_view name, std::string_view prefix);

/// What `releases.last` calls the dotted `name`, in a file that is no newer than `releases.first`.
/// A name that has become one of Python's own is under `builtins`.
Destination Follow(std::string_view name, dialect::Versions releases);

/// The same in a type annotation, where a wider class may stand in for one that is gone.
Destination FollowAnnotation(std::string_view name, dialect::Versions releases);

/// Whether the module's members went to more than one place when it moved.
bool IsSplit(std::string_view module);

/// What `release` calls an attribute key, an option of `PassContext` or an operator. Nothing for a
/// string that is not known as one.
std::optional<std::string> FollowKey(std::string_view key, dialect::Version release);

}  // namespace tvmscript::migrate::host
