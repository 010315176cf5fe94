#pragma once

#include "tvmscript/lint/rule.h"

/// The texts of what reading a file finds. These rules have no check of their own.
namespace tvmscript::lint {

/// What TVM rejects in a definition.
std::span<const Rule> ScriptRules();
/// What is wrong with a file as a whole, or keeps us from checking it.
std::span<const Rule> FileRules();

}  // namespace tvmscript::lint
