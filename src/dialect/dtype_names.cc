#include "tvmscript/dialect/dtype_names.h"

#include <array>
#include <string>

namespace tvmscript::dialect {

std::optional<ir::DataType> ParseWrittenDType(std::string_view name) {
  constexpr auto kFamilies = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"bf", "bfloat"}, {"f", "float"}, {"i", "int"}, {"u", "uint"}});
  if (const std::optional<ir::DataType> dtype = ir::DataType::Parse(name)) return dtype;
  const size_t bits = name.find_first_of("0123456789");
  for (const auto& [brief, whole] : kFamilies) {
    if (bits == brief.size() && name.starts_with(brief))
      return ir::DataType::Parse(std::string(whole).append(name.substr(bits)));
  }
  return std::nullopt;
}

}  // namespace tvmscript::dialect
