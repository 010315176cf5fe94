#pragma once

#include <string>
#include <string_view>

#include "tvmscript/library/node.h"
#include "tvmscript/print/print.h"

/// A node as text.
namespace tvmscript {

/// TVM's canonical text, in the node's own release whatever `options.version` is.
std::string Script(const Node& node, print::Options options = {});
/// The script, without the declarations that precede an expression. A node that has no script, or
/// is only partly known, is shown by its fields.
std::string Repr(const Node& node);

/// The graph of docs/json.md, in which shared nodes stay shared.
std::string SaveJson(const Node& node);
Node LoadJson(std::string_view text);

}  // namespace tvmscript
