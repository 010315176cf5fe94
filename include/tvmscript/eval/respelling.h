#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tvmscript/dialect/version.h"

/// What one TVM release calls the things that another calls otherwise.
namespace tvmscript::eval {

/// A member such as `T.block`, a module, or a keyword such as `out_sinfo=`, that has a new name.
struct Respelling {
  enum class Kind : uint8_t {
    kRenamed,
    kReused,    ///< Later releases have `before` too, with the same meaning or another.
    kReplaced,  ///< It needs more than a new name, and has no way back.
  };

  /// The first release that has `after`.
  dialect::Version since;
  std::string_view before;
  std::string_view after;
  Kind kind = Kind::kRenamed;
};

/// By release.
std::span<const Respelling> Respellings();

/// What `version` uses in place of `name`, which it lacks: "; it uses `T.sblock`". Empty if
/// nothing is known.
std::string UsesInstead(std::string_view name, dialect::Version version);

/// The keyword that `version` has for `keyword`, if only the name differs; else `keyword`.
std::string_view RespeltKeyword(std::string_view keyword, dialect::Version version);

}  // namespace tvmscript::eval
