#pragma once

#include <memory>

#include "commands.h"
#include "tvmscript/workspace/input.h"

/// What the commands that write the IR out add to reading a file.
namespace tvmscript::cli {

using workspace::Input;
using workspace::InputOptions;

/// Which definitions of a file to read, and how.
void AddInputOptions(Options& options, InputOptions& input);
/// Those, after the one file.
void AddInput(Options& options, std::string& path, InputOptions& input);

/// Reads the command's one file, or the definition of it that `file::name` selects.
std::unique_ptr<Input> ReadOperand(const std::string& argument, const InputOptions& options);

/// `-D n=... -D dtype=...`
std::string SuggestDefines(std::span<const std::string_view> names);

/// Adds an error if the file has no definition, and one for each definition that is not whole. True
/// if the input then has no error.
bool RequireWholeDefinitions(Input& input);

/// Adds an error unless the file has only one.
bool RequireOneDefinition(Input& input);

/// Writes the input's diagnostics to standard error. Its IR may be written out only if this is
/// clean.
Status ReportBeforeOutput(const Input& input, const Console& console);

/// Leaves the last input to the system, which frees a process far faster than destructors do.
void Abandon(const std::shared_ptr<const void>& input);

}  // namespace tvmscript::cli
