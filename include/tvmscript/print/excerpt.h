#pragma once

#include <string>
#include <string_view>

#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/module.h"

/// Parts of a definition, as a message quotes them: with no header and no declarations, and with
/// each variable under its own name. Both functions throw `Error` for a node that has no text.
namespace tvmscript::print {

/// Where a node stands, which decides how it is spelt. Either pointer may be null.
struct Setting {
  dialect::Version version = dialect::kNewest;
  const ir::IRModule* module = nullptr;
  const ir::BaseFunc* function = nullptr;
};

/// `name` is for a node that is a function.
std::string Excerpt(const ir::Object& node, const Setting& setting, std::string_view name = {});
/// `A: T.Buffer((4,), "int32")`
std::string Declaration(const ir::Var& var, const Setting& setting);

}  // namespace tvmscript::print
