// The steps that only give something another name.

#include <array>

#include "migrate/subject.h"
#include "steps.h"

namespace tvmscript::migrate {
namespace {

using enum dialect::Version;

void RenameBlocks(Subject& subject) {
  for (const eval::Facts::Call& call : subject.facts.calls) {
    const syntax::Node& callee = (*call.node)[0];
    if (call.callee == "T.block" && callee.kind == syntax::Kind::kAttribute)
      subject.Replace(callee[1].span, {"sblock"});
  }
}

constexpr auto kSteps = std::to_array<Step>({
    {"blocks", k24, "`T.block` becomes `T.sblock`.", RenameBlocks},
});

}  // namespace

std::span<const Step> NameSteps() { return kSteps; }

}  // namespace tvmscript::migrate
