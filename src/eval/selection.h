#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/eval/evaluate.h"

/// What `Options::name` selects.
namespace tvmscript::eval {

/// An outermost definition, or a function of a module.
struct Candidate {
  const syntax::Node* outermost;
  const syntax::Node* statement;
  std::string name;
};

/// It evaluates only decorators.
std::vector<Candidate> FindCandidates(const syntax::Tree& tree, const Options& options,
                                      dialect::Version version);

/// A line selects the innermost definition around it. A name selects the last definition so named,
/// and a module's function only if no outermost definition is. Null for none.
const Candidate* Select(const std::vector<Candidate>& candidates, std::string_view wanted,
                        const Source& source);
Diagnostic NothingSelected(const std::vector<Candidate>& candidates, const std::string& wanted,
                           const Source& source);

/// Narrows a module's definition to the function that was asked for.
void Narrow(Definition& definition, const Candidate& function);

}  // namespace tvmscript::eval
