#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tvmscript::fuzz {

/// Gives any bytes to one part of the product, and fails the current test if an invariant breaks.
struct Target {
  std::string_view name;
  void (*run)(const std::string& input);
};

std::span<const Target> Targets();

}  // namespace tvmscript::fuzz
