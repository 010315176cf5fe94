#pragma once

#include <span>

#include "printer.h"
#include "tvmscript/ir/stmt.h"

/// TIR's statements and functions.
namespace tvmscript::print {

using Statements = std::span<const ir::Ref<ir::Stmt>>;

/// The statements of a sequence, or the one statement that stands in its place.
inline Statements StatementsOf(const ir::Ref<ir::Stmt>& body) {
  const auto* sequence = body.As<ir::SeqStmt>();
  return sequence != nullptr ? Statements(sequence->seq) : Statements(&body, 1);
}

/// All that is left of the current frame.
void PrintStatements(Printer& p, Statements statements);
/// Ends the header of the frame that was just opened, prints its body and closes it.
void PrintBodyAndClose(Printer& p, const ir::Ref<ir::Stmt>& body);

/// Prints the flat statement at the front of `statements`, and any that merge with it, and returns
/// the rest.
Statements PrintFlat(Printer& p, Statements statements);
/// The same for 0.23, where such a statement has a body. In a `scope` it is a `with` around the
/// rest.
Statements PrintFlatWithBody(Printer& p, Statements statements, const ir::Scope* scope);

void PrintLoop(Printer& p, const ir::For& loop);
/// `realize` is null for a block without one.
void PrintBlock(Printer& p, const ir::SBlock& block, const ir::SBlockRealize* realize);
void PrintBlockAllocations(Printer& p, const ir::SBlock& block);
/// `T.sblock`, or `T.block` before 0.24.
std::string_view BlockFunction(const Printer& p);

/// `@T.prim_func`, as statements of the current frame.
void PrintPrimFunc(Printer& p, const ir::PrimFunc& function, std::string_view name);

}  // namespace tvmscript::print
