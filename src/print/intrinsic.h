#pragma once

#include "printer.h"
#include "tvmscript/dialect/intrinsics.h"

namespace tvmscript::print {

void PrintIntrinsicCall(Printer& p, const ir::Call& call, const dialect::Intrinsic& intrinsic);

}  // namespace tvmscript::print
