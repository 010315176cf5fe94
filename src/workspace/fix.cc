#include "tvmscript/workspace/fix.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace tvmscript::workspace {
namespace {

/// Each pass makes at least one fix, and real ones need two or three.
constexpr int kMostPasses = 100;

bool IsBroken(const Source& source, const Diagnostics& findings) {
  return std::ranges::any_of(findings, [&](const Diagnostic& finding) {
    return finding.source == &source &&
           (finding.code == codes::kSyntaxError || finding.code == codes::kLimitExceeded);
  });
}

Edited FixOnce(const Source& source, const Diagnostics& findings) {
  std::vector<Fix> fixes;
  for (const Diagnostic& finding : findings) {
    if (finding.source == &source && !finding.fix.edits.empty()) fixes.push_back(finding.fix);
  }
  return ApplyFixes(source.text(), fixes);
}

}  // namespace

Edited FixUntilDone(const Source& source, const Diagnostics& findings,
                    FunctionRef<Diagnostics(const Source&)> check) {
  if (IsBroken(source, findings)) return {source.text()};
  Edited edited = FixOnce(source, findings);
  size_t fixes = 0;
  for (int pass = 0; edited.fixes > 0; ++pass) {
    const Source changed(source.name(), std::move(edited.text));
    const Diagnostics remaining = check(changed);
    if (pass == kMostPasses || IsBroken(changed, remaining)) {
      throw std::runtime_error(
          fmt::format("`{}` was left alone, since our fixes {}; please report this", source.name(),
                      pass == kMostPasses ? "do not come to an end" : "would break its syntax"));
    }
    fixes += edited.fixes;
    edited = FixOnce(changed, remaining);
  }
  edited.fixes = fixes;
  return edited;
}

}  // namespace tvmscript::workspace
