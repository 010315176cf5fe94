#include "tvmscript/arith/extent.h"

#include <optional>

#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::arith {
namespace {

__extension__ using Wide = __int128;

std::optional<Wide> ValueOf(const Expr& expr) {
  const auto* constant = expr.As<ir::IntImm>();
  if (constant == nullptr) return std::nullopt;
  return expr.dtype().is_uint() ? Wide{static_cast<uint64_t>(constant->value)} : constant->value;
}

}  // namespace

Ref<Expr> Extent(const Ref<Expr>& begin, const Ref<Expr>& end) {
  Ref<Expr> extent = Sub(end, begin);
  const std::optional<Wide> first = ValueOf(*begin);
  const std::optional<Wide> last = ValueOf(*end);
  const std::optional<Wide> folded = ValueOf(*extent);
  if (!first || !last || !folded || *folded == *last - *first) return extent;
  if (*last < *first) return IntImm(extent->dtype(), 0);
  Fail(codes::kTypeMismatch, "the range from {} to {} has more values than `{}` can count", *first,
       *last, extent->dtype().Name());
}

}  // namespace tvmscript::arith
