#pragma once

#include "expr.h"
#include "relax.h"

/// What the files of the printer's Relax part share.
namespace tvmscript::print {

void PrintRelaxCall(Printer& p, const ir::Call& call);
/// Whether `expr` is written as an entry of the `metadata` table.
bool StandsInTable(const Printer& p, const ir::Expr& expr);
/// `cls.f`; the function declares the alias.
void PrintRelaxGlobal(Printer& p, const ir::GlobalVar& global);
/// `"cuda:0:global"`, or in full if no name tells all about it.
void PrintDeviceName(Printer& p, const ir::VDevice& device);
/// One size of a shape. In a signature it is quoted where Python could not evaluate it.
void PrintSize(Printer& p, const ir::Expr& size);

}  // namespace tvmscript::print
