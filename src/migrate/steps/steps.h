#pragma once

#include "tvmscript/migrate/step.h"

/// The tables of steps, each defined beside its functions. A new table is also listed in steps.cc.
namespace tvmscript::migrate {

std::span<const Step> NameSteps();
std::span<const Step> HostCodeSteps();
std::span<const Step> ScopeSteps();
std::span<const Step> BindingSteps();
std::span<const Step> CallSteps();
std::span<const Step> RelaxSteps();

}  // namespace tvmscript::migrate
