#pragma once

#include <optional>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/extract/log.h"

/// What every command says of a log, or of a piece of a function.
namespace tvmscript::workspace {

/// The error for a log that has no dump.
Diagnostic NoDump(const Source& log);

/// The error for a text without definitions, if it is a piece of a function.
std::optional<Diagnostic> DescribeFragment(const Source& source);

/// The note for one of `Log::Fragments`.
Diagnostic NoteUnread(const Source& fragment);

/// Adds a note to the `findings` of a dump, if other output or the log's end may have cut it off.
void NoteCutOff(const Source& dump, extract::Log::Ending ending, Diagnostics& findings);

/// "dump 3, after `FuseOps`"
std::string DumpTitle(const extract::DumpLabel& label);

}  // namespace tvmscript::workspace
