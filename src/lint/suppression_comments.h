#pragma once

#include <cstdint>
#include <vector>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::lint {

/// Both ends are included.
struct Rows {
  uint32_t first = 0;
  uint32_t last = 0;
};

/// One rule's name in a comment.
struct Suppression {
  Code code;
  Span name;
  Rows rows;
  bool is_used = false;
};

struct SuppressionComments {
  std::vector<Suppression> suppressions;
  Diagnostics mistakes;
};

SuppressionComments ReadSuppressions(const syntax::Tree& tree);

}  // namespace tvmscript::lint
