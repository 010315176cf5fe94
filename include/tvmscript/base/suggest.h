#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tvmscript {

/// The candidate, other than `name`, that the fewest edits turn it into, if those are at most
/// `most_edits`; else empty. A change of case is no edit.
std::string_view Nearest(std::string_view name, std::span<const std::string_view> candidates,
                         size_t most_edits);

/// "; did you mean `matmul`?" for the candidate that `name` most likely misspells, or "" if none
/// is close. `prefix` stands before the candidate, as in `cls.`.
std::string DidYouMean(std::string_view name, std::span<const std::string_view> candidates,
                       std::string_view prefix = "");

}  // namespace tvmscript
