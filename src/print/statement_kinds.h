#pragma once

#include "tvmscript/base/overloaded.h"
#include "tvmscript/ir/layout.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/runtime.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/tirx.h"

namespace tvmscript::print {

enum class Form : uint8_t { kFlat, kNotFlat };

template <Form kForm, ir::Kind kKind, class Node>
void HandleAs(const ir::Stmt& statement, const auto& handlers) {
  if constexpr (ir::Stmt::kKinds.Contains(kKind) &&
                ir::Stmt::kFlat.Contains(kKind) == (kForm == Form::kFlat)) {
    handlers(statement.To<Node>());
  }
}

/// Calls the one of `handlers` that takes the struct of `statement`, which is of that form.
/// It fails to compile unless each kind of that form has a handler.
template <Form kForm, class... Handlers>
void Dispatch(const ir::Stmt& statement, Handlers... handlers) {
  const Overloaded all{handlers...};
  switch (statement.kind()) {
#define TVMSCRIPT_CASE(name, node, key) \
  case ir::Kind::k##name:               \
    return HandleAs<kForm, ir::Kind::k##name, ir::node>(statement, all);
    TVMSCRIPT_NODE_KINDS(TVMSCRIPT_CASE)
#undef TVMSCRIPT_CASE
  }
}

}  // namespace tvmscript::print
