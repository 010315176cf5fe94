#pragma once

#include <string>
#include <string_view>

#include "tvmscript/dialect/version.h"

/// What one TVM release calls the things that another calls otherwise.
namespace tvmscript::eval {

/// What `version` uses in place of `name`, which it lacks: "; it uses `T.sblock`". `name` is a
/// member such as `T.block`, a module, or a keyword such as `out_sinfo=`. Empty if nothing is
/// known.
std::string UsesInstead(std::string_view name, dialect::Version version);

/// The keyword that `version` has for `keyword`, if only the name differs; else `keyword`.
std::string_view RespeltKeyword(std::string_view keyword, dialect::Version version);

}  // namespace tvmscript::eval
