#include "older_reading.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace tvmscript::eval {
namespace {

/// How many of the wrong calls in `newer` are gone from `older` only because it could not follow
/// what came before them, such as a helper that is modelled for the newer release alone.
ptrdiff_t CountUnseenCalls(const Result& older, const Result& newer) {
  const auto meets = [](const Result& result, const Diagnostic& place) {
    return std::ranges::any_of(result.diagnostics, [&](const Diagnostic& found) {
      return found.source == place.source && found.span.begin < place.span.end &&
             place.span.begin < found.span.end;
    });
  };
  uint32_t first_gap = UINT32_MAX;
  for (const Diagnostic& found : older.diagnostics) {
    if (found.code == codes::kUnsupported && !meets(newer, found))
      first_gap = std::min(first_gap, found.span.begin);
  }
  return std::ranges::count_if(newer.diagnostics, [&](const Diagnostic& found) {
    return found.code == codes::kInvalidCall && found.span.begin > first_gap &&
           !meets(older, found);
  });
}

}  // namespace

bool MayBeOlderSpelling(const Diagnostic& diagnostic) {
  return diagnostic.code == codes::kTypeMismatch || diagnostic.code == codes::kInvalidCall ||
         diagnostic.code == codes::kUndefinedMember;
}

bool ReadsBetter(const Result& older, const Result& newer) {
  const auto places = [](const Result& result) {
    std::set<std::tuple<const Source*, uint32_t, std::string_view>> all;
    for (const Diagnostic& found : result.diagnostics) {
      if (found.severity == Severity::kError)
        all.emplace(found.source, found.span.begin, found.code.name());
    }
    return all;
  };
  return std::ranges::count_if(older.diagnostics, MayBeOlderSpelling) +
                 CountUnseenCalls(older, newer) <
             std::ranges::count_if(newer.diagnostics, MayBeOlderSpelling) &&
         std::ranges::includes(places(newer), places(older));
}

}  // namespace tvmscript::eval
