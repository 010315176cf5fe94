#include "tvmscript/workspace/format.h"

#include "tvmscript/format/format.h"

namespace tvmscript::workspace {

Transformation Formatting() {
  return {
      .may_apply = lint::MayHoldScript,
      .plan =
          [](const syntax::Tree& tree, const Settings& settings) {
            format::Options options{.only_fmt_off = settings.only_fmt_off};
            if (const auto& others = settings.others_width)
              options.line_length = others->line_length.value_or(options.line_length);
            options.line_length = settings.line_length.value_or(options.line_length);
            Plan plan{format::Format(tree, options)};
            if (!plan.edits.empty())
              plan.find_fault =
                  std::bind_front(&format::Fingerprint::FindFault, format::Fingerprint(tree));
            return plan;
          },
      .needs_width = true,
  };
}

}  // namespace tvmscript::workspace
