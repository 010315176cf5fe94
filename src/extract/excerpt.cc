#include "tvmscript/extract/excerpt.h"

namespace tvmscript::extract {

void ExcerptBuilder::Add(std::string_view lines, Position place, uint32_t rows) {
  if (place != expected_) origins_.push_back({rows_ + 1, place});
  text_.reserve(text_.size() + lines.size() + 1);
  text_ += lines;
  text_ += '\n';
  rows_ += rows;
  expected_ = {place.row + rows, place.column, place.cell};
}

std::unique_ptr<Source> ExcerptBuilder::Finish(std::string name) && {
  return std::make_unique<Source>(std::move(name), std::move(text_), std::move(origins_));
}

}  // namespace tvmscript::extract
