// Which parts need a comment that keeps their release.

#include <algorithm>

#include "draft.h"

namespace tvmscript::migrate {
namespace {

using dialect::Version;
using dialect::Versions;

bool HasSilentStepAfter(Version version) {
  return std::ranges::any_of(Steps(), [&](const Step* step) {
    return step->kind == Step::Kind::kMeaning && step->release > version;
  });
}

/// The release up to which this run takes the silent steps.
Version Reached(const Options& options) {
  if (options.steps.empty()) return options.to;
  return std::min(options.to, std::ranges::max(options.steps, {}, &Step::release)->release);
}

}  // namespace

// A part needs a mark if the rest of the file would pass it off as newer than it is.
std::vector<Change> PlanMarks(const Draft& draft, bool is_changed) {
  Version newest = dialect::kOldest;
  for (const Part& part : draft.parts) newest = std::max(newest, part.from.first);
  const Version reached = Reached(draft.options);
  std::vector<Change> marks;
  for (const Part& part : draft.parts) {
    const Mark* mark = draft.origins.MarkOf(part.span);
    Versions versions = draft.origins.Of(part.span, part.is_definition);
    bool is_behind = false;
    if (part.is_refused) {
      if (mark != nullptr) continue;
      is_behind = versions.first < draft.options.to &&
                  (is_changed || versions.last < draft.origins.OfFile().last);
    } else {
      versions = {std::max(versions.first, reached), std::max(versions.last, reached)};
      is_behind = (mark != nullptr || (is_changed && part.is_edited)) && versions.first < newest &&
                  HasSilentStepAfter(versions.first);
    }
    if (mark == nullptr) {
      if (is_behind) marks.push_back(InsertMark(draft.source.text(), part.span.begin, versions));
    } else if (!is_behind) {
      marks.push_back({mark->line, {}});
    } else if (MarkText(versions) != MarkText(mark->versions)) {
      marks.push_back({mark->comment, {MarkText(versions)}});
    }
  }
  return marks;
}

}  // namespace tvmscript::migrate
