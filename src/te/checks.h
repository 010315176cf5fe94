#pragma once

#include "tvmscript/base/fail.h"
#include "tvmscript/base/words.h"
#include "tvmscript/te/operation.h"

/// Checks of arguments. Each message names the `argument`.
namespace tvmscript::te {

template <class... Args>
[[noreturn]] void Refuse(fmt::format_string<const Args&...> message, const Args&... args) {
  FailWith(codes::kInvalidCall, message, fmt::make_format_args(args...));
}

/// `shape[1]`
std::string Item(std::string_view argument, size_t index);

/// Nothing unless it simplifies to a constant.
std::optional<int64_t> ConstantExtent(const IterVar& axis);

void CheckInteger(const Ref<Expr>& value, std::string_view argument);
/// A scalar or a vector, which a buffer can hold.
void CheckElement(const Ref<Expr>& value, std::string_view argument);
void CheckShape(const List<Expr>& shape);
/// That `buffer` has the dtype and the extents of `model`, from dimension `first` on.
void CheckAlike(const ir::Var& buffer, const ir::Var& model, std::string_view argument,
                size_t first = 0);
void CheckReduction(const Reduction& reduction);

}  // namespace tvmscript::te
