#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tvmscript {

/// "; did you mean `matmul`?" for the candidate that `name` most likely misspells, or "" if none
/// is close. `prefix` stands before the candidate, as in `cls.`.
std::string DidYouMean(std::string_view name, std::span<const std::string_view> candidates,
                       std::string_view prefix = "");

}  // namespace tvmscript
