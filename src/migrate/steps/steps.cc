#include "steps.h"

#include <algorithm>
#include <vector>

#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"

namespace tvmscript::migrate {

std::span<const Step* const> Steps() {
  static const std::vector<const Step*> kSteps = [] {
    std::vector<const Step*> steps;
    for (const auto table :
         {NameSteps, ScopeSteps, BindingSteps, CallSteps, RelaxSteps, HostCodeSteps}) {
      for (const Step& step : table()) steps.push_back(&step);
    }
    std::ranges::stable_sort(steps, {}, &Step::release);
    return steps;
  }();
  return kSteps;
}

const Step* FindStep(std::string_view name) {
  const auto found = std::ranges::find(Steps(), name, &Step::name);
  return found == Steps().end() ? nullptr : *found;
}

const Step& RequireStep(std::string_view name) {
  if (const Step* step = FindStep(name)) return *step;
  std::vector<std::string_view> names;
  for (const Step* step : Steps()) names.push_back(step->name);
  Fail(codes::kInvalidSettings, "there is no step `{}`{}", name, DidYouMean(name, names));
}

}  // namespace tvmscript::migrate
