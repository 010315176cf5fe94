#include "tvmscript/workspace/format.h"

#include "settings.h"
#include "transform.h"
#include "tvmscript/format/format.h"

namespace tvmscript::cli {
namespace {

struct FormatArguments : TransformArguments {};

void Declare(Options& options, FormatArguments& arguments) {
  AddTransformOptions(options, arguments);
  workspace::Choices& choices = arguments.files.settings.overrides;
  options.AddNumber("--line-length", choices.line_length, 1, format::kLongestLine,
                    "The width to fill [default: the setting, ruff's, black's, or 88]");
  options.AddToggle("only-fmt-off", choices.only_fmt_off, "Format only inside `fmt: off` regions");
  options.StartGroup(kSelectionGroup);
  AddExclusions(options, choices);
}

Status Run(const FormatArguments& arguments, const Console& console) {
  return Transform(arguments, workspace::Formatting(), "formatted", console);
}

}  // namespace

const Command kFormat =
    CommandOf<FormatArguments>("format", "Lay out the TVMScript definitions in files");

}  // namespace tvmscript::cli
