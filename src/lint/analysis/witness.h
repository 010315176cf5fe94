#pragma once

#include <optional>
#include <string>

#include "space.h"

namespace tvmscript::lint {

/// Values of a space's variables with which its place is reached, and something goes wrong there.
class Witness {
 public:
  Witness(const Space& space, std::vector<Bounds> atoms)
      : space_(&space), atoms_(std::move(atoms)) {}

  [[nodiscard]] int64_t ValueOf(const Form& form) const { return BoundsOf(form, atoms_).min; }
  /// " when `n` is 4 and `i` is 3", for the variables that `forms` depend on; empty if none.
  [[nodiscard]] std::string Describe(std::initializer_list<Form> forms) const;

 private:
  const Space* space_;
  std::vector<Bounds> atoms_;
};

/// Finds a run in which the condition `excess` holds, which says how far something is exceeded.
///
/// There is none unless the caller cannot avoid it. So symbols must not matter: the excess has to
/// be there with every size that is tried, and be the same, unless it depends on just one size.
/// Under an unknown guard, or with `always`, it has to be there in every round of the loops.
/// The search gives up after a fixed number of steps.
std::optional<Witness> FindWitness(const Space& space, const Form& excess, bool always = false);

}  // namespace tvmscript::lint
