#pragma once

#include "commands.h"
#include "tvmscript/workspace/transform.h"

/// What the commands that rewrite source share.
namespace tvmscript::cli {

struct TransformArguments {
  workspace::TransformOptions files;
  bool is_quiet = false;
};

/// All but the exclusions, which have a heading of their own.
void AddTransformOptions(Options& options, TransformArguments& arguments);

/// Runs it, and writes out what it did. `done` is the command's participle, such as "formatted".
Status Transform(const TransformArguments& arguments,
                 const workspace::Transformation& transformation, std::string_view done,
                 const Console& console);

}  // namespace tvmscript::cli
