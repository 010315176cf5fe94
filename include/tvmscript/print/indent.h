#pragma once

namespace tvmscript::print {

/// The most spaces that `Options::indent` may ask for.
inline constexpr int kWidestIndent = 16;

}  // namespace tvmscript::print
