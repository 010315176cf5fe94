#pragma once

#include "tvmscript/eval/evaluate.h"

/// Whether a file's errors show that it was written for an older release.
namespace tvmscript::eval {

/// Whether an older release may mean something by it. That one checks less does not count.
bool MayBeOlderSpelling(const Diagnostic& diagnostic);

/// Whether `older` lacks one of the old spellings that `newer` reports, and adds no error.
bool ReadsBetter(const Result& older, const Result& newer);

}  // namespace tvmscript::eval
