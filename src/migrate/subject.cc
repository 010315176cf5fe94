#include "subject.h"

#include <fmt/core.h>

#include "tvmscript/base/error.h"

namespace tvmscript::migrate {

void Subject::Run(const Step& step) {
  step_ = &step;
  const size_t earlier = plan_.changes.size();
  try {
    step.run(*this);
  } catch (const Error& error) {
    plan_.changes.resize(earlier);
    plan_.failures.push_back(
        {.message = fmt::format("the step `{}` fails on this file: {}; migrate this by hand",
                                step.name, error.what()),
         .step = &step});
  }
}

}  // namespace tvmscript::migrate
