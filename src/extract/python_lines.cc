#include "extract/python_lines.h"

#include <utility>

namespace tvmscript::extract {

void PythonLines::Read(std::string_view line) {
  is_continued_ = line.ends_with('\\');
  for (size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (is_in_string()) {
      if (c == closer_.front() && line.substr(at).starts_with(closer_))
        at += std::exchange(closer_, {}).size() - 1;
      at += c == '\\' ? 1 : 0;
    } else if (c == '"' || c == '\'') {
      const bool is_triple = at + 2 < line.size() && line[at + 1] == c && line[at + 2] == c;
      closer_ = line.substr(at, is_triple ? 3 : 1);
      at += closer_.size() - 1;
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth_;
    } else if (c == ')' || c == ']' || c == '}') {
      depth_ -= depth_ > 0 ? 1 : 0;
    } else if (c == '#') {
      is_continued_ = false;
      break;
    }
  }
  if (closer_.size() == 1 && !is_continued_) closer_ = {};
}

}  // namespace tvmscript::extract
