#pragma once

#include <optional>
#include <span>

#include "../subject.h"

namespace tvmscript::lint {

/// A statement `name = ...` or `name: ...` that makes a buffer. The IR lacks what unknown code and
/// the branches that Python leaves out do with the buffer, but they all have to spell its name.
struct Declaration {
  const syntax::Node* name;
  /// All the places in its function that spell the name.
  std::span<const syntax::Node* const> mentions;
};

/// Nothing if the buffer is made in another way, such as by a helper that returns it.
std::optional<Declaration> FindDeclaration(Subject& subject, const ir::Var& buffer);

}  // namespace tvmscript::lint
