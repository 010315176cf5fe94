#include "steps.h"

#include <algorithm>
#include <vector>

namespace tvmscript::migrate {

std::span<const Step* const> Steps() {
  static const std::vector<const Step*> kSteps = [] {
    std::vector<const Step*> steps;
    for (const auto table : {NameSteps, HostCodeSteps}) {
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

}  // namespace tvmscript::migrate
