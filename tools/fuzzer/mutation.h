#pragma once

#include <string>

namespace tvmscript::fuzz {

/// `text` with one statement or expression replaced by one of `donor`, or by an awkward value.
/// Changes of bytes alone seldom get past the parser. JSON is near enough to Python for this.
std::string Graft(const std::string& text, const std::string& donor, unsigned seed);

}  // namespace tvmscript::fuzz
