#include "tvmscript/base/order.h"

#include <algorithm>

namespace tvmscript {

void SortByPlace(Diagnostics& diagnostics, const Source& main) {
  std::ranges::stable_sort(diagnostics, {}, [&](const Diagnostic& diagnostic) {
    return diagnostic.source == &main ? diagnostic.span.begin : UINT32_MAX;
  });
}

}  // namespace tvmscript
