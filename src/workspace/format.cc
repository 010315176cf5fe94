#include "tvmscript/workspace/format.h"

#include "tvmscript/format/format.h"

namespace tvmscript::workspace {

Transformation Formatting() {
  return {
      .may_apply = lint::MayHoldScript,
      .plan =
          [](const syntax::Tree& tree, const Settings& settings) {
            format::Options options{.only_fmt_off = settings.only_fmt_off};
            options.line_length = settings.line_length.value_or(
                settings.others_line_length.value_or(options.line_length));
            return Plan{format::Format(tree, options)};
          },
      .find_fault = [](const syntax::Tree& before, const syntax::Tree& after,
                       const Settings& /*settings*/) { return format::FindFault(before, after); },
  };
}

}  // namespace tvmscript::workspace
