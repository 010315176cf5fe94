#pragma once

#include "tvmscript/base/function_ref.h"
#include "tvmscript/extract/document.h"
#include "tvmscript/workspace/file_check.h"
#include "tvmscript/workspace/transform.h"

/// `check` and the transformations, on notebooks and Markdown pages.
namespace tvmscript::workspace {

/// Checks one script. `adjust` sees the findings before the baseline does.
using ScriptChecker =
    FunctionRef<FileReport(const Source& script, FunctionRef<void(FileReport&)> adjust)>;

FileReport CheckDocument(const Source& file, const lint::Options& options, ScriptChecker check);

Transformed TransformDocument(const Source& file, const Transformation& transformation,
                              const Settings& settings);

/// The syntax errors of a broken part; none if it is a fence that is not meant to be whole.
Diagnostics MistakesIn(const extract::Document::Part& part);

}  // namespace tvmscript::workspace
