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

/// What a failure has to be like to count.
struct Demand {
  /// It is there in every round of the loops. That is always demanded under an unknown guard.
  bool in_every_round = false;
  /// A size of one, where nearly all indices are zero, is no excuse.
  bool from_size_two = false;
};

/// Finds a run in which the condition `excess` holds, which says how far something is exceeded.
///
/// There is none unless the script is to blame, and not its caller. So symbols must not matter: the
/// excess has to be there with every size that is tried, and be the same, unless it grows with one
/// size; or else a guard has to be meant against it, and be off by one. The search gives up
/// after a fixed number of steps.
std::optional<Witness> FindWitness(const Space& space, const Form& excess, Demand demand);

}  // namespace tvmscript::lint
