#pragma once

#include "tvmscript/base/function_ref.h"
#include "tvmscript/extract/document.h"
#include "tvmscript/workspace/file_check.h"
#include "tvmscript/workspace/transform.h"

/// The commands on notebooks and Markdown pages.
namespace tvmscript::workspace {

/// Checks one script. `adjust` sees the findings before the baseline does.
using ScriptChecker =
    FunctionRef<FileReport(const Source& script, FunctionRef<void(FileReport&)> adjust)>;

FileReport CheckDocument(const Source& file, const lint::Options& options, ScriptChecker check);

Transformed TransformDocument(const Source& file, const Transformation& transformation,
                              const Settings& settings);

/// For the commands that read one script: the shared part, or else the last other that defines
/// `name`. An empty name is any.
const extract::Document::Part& ChoosePart(const extract::Document& document,
                                          const std::string& name);
/// Says which definitions those commands would otherwise miss in silence.
void ReportOtherParts(const extract::Document& document, const Source& chosen,
                      const std::string& name, Diagnostics& diagnostics);

/// Leaves `document` empty if the file is of no concern, or if it is damaged, as the result says.
Diagnostics ReadInto(std::optional<extract::Document>& document, const Source& file);

/// Binds the undefined names that the rest of the document may define. Returns a note for each,
/// which points into the shared part as it was.
Diagnostics DeclareMissingNames(extract::Document& document, const eval::Options& options);

/// By their places in the file, and before those of other files.
void SortInFile(Diagnostics& diagnostics, const Source& file);

bool ReportsUnsupported(const lint::Options& options);

/// The syntax errors of a broken part; none if it is a fence that is not meant to be whole.
Diagnostics MistakesIn(const extract::Document::Part& part);

}  // namespace tvmscript::workspace
