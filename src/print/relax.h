#pragma once

#include "printer.h"
#include "tvmscript/ir/relax.h"

/// What the rest of the printer needs from its Relax part.
namespace tvmscript::print {

/// `@R.function`, as statements of the current frame.
void PrintRelaxFunction(Printer& p, const ir::Function& function, std::string_view name);
/// A part of a Relax function on its own. False if `root` is none.
bool PrintRelaxFragment(Printer& p, const ir::Object& root);
/// Any expression, as Relax spells it. Scalar arithmetic goes back to `PrintExpr`.
void PrintRelaxExpr(Printer& p, const ir::Expr& expr);
void PrintRelaxType(Printer& p, const ir::Type& type);
/// A variable that is not in scope, which this declares.
void PrintFreeRelaxVar(Printer& p, const ir::Var& var);
/// Devices, meshes and placements. Throws for a node that has no spelling.
void PrintRelaxValue(Printer& p, const ir::Object& value);
/// The line `metadata = ...` for the constants that were not printed in place, or nothing.
std::string MetadataTable(const Printer& p);

}  // namespace tvmscript::print
