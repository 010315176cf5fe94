#pragma once

#include "commands.h"

namespace tvmscript::cli {

/// Runs the command that the arguments name, or shows the help, the version or what was misused.
Status RunCommandLine(int argc, const char* const* argv);

}  // namespace tvmscript::cli
