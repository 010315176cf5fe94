#pragma once

#include "printer.h"
#include "tvmscript/ir/layout.h"
#include "tvmscript/ir/tirx.h"

/// TIRx: layouts, views, scope ids and tile primitives.
namespace tvmscript::print {

void PrintLayout(Printer& p, const ir::Layout& layout);
/// `T.Iter(4, 1, "m")`
void PrintIter(Printer& p, const ir::Iter& iter);

/// `A.view(16)` or a relative, if TVM writes one and it rebuilds the buffer. False otherwise.
bool PrintView(Printer& p, const ir::DeclBuffer& declaration);

void PrintScopeIds(Printer& p, const ir::ScopeIdDef& ids);
void PrintTileCall(Printer& p, const ir::TilePrimitiveCall& call);

/// The keywords of a `T.hint`, or null if the attribute is none.
const ir::Map* HintOf(const ir::AttrStmt& attr);
void PrintHint(Printer& p, const ir::Map& hint);

}  // namespace tvmscript::print
