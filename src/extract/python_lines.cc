#include "extract/python_lines.h"

#include <utility>

namespace tvmscript::extract {

size_t PythonLines::Step(std::string_view line, size_t at) {
  const char c = line[at];
  if (is_in_string()) {
    if (c == closer_.front() && line.substr(at).starts_with(closer_))
      return std::exchange(closer_, {}).size();
    return c == '\\' ? 2 : 1;
  }
  if (c == '"' || c == '\'') {
    const bool is_triple = at + 2 < line.size() && line[at + 1] == c && line[at + 2] == c;
    closer_ = line.substr(at, is_triple ? 3 : 1);
    return closer_.size();
  }
  if (c == '(' || c == '[' || c == '{') ++depth_;
  if ((c == ')' || c == ']' || c == '}') && depth_ > 0) --depth_;
  return 1;
}

size_t PythonLines::FindOutside(std::string_view line, std::string_view stops) {
  PythonLines python;
  for (size_t at = 0; at < line.size(); at += python.Step(line, at)) {
    if (python.starts_statement() && stops.find(line[at]) != std::string_view::npos) return at;
  }
  return std::string_view::npos;
}

void PythonLines::Read(std::string_view line) {
  size_t at = 0;
  while (at < line.size() && (line[at] != '#' || is_in_string())) at += Step(line, at);
  is_continued_ = at >= line.size() && line.ends_with('\\');
  if (closer_.size() == 1 && !is_continued_) closer_ = {};
}

}  // namespace tvmscript::extract
