#include "tvmscript/workspace/patterns.h"

#include <fnmatch.h>

#include <algorithm>

#include "paths.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/strings.h"
#include "tvmscript/base/utf8.h"

namespace tvmscript::workspace {
namespace {

constexpr std::string_view kAnyDepth = "**";

/// A backslash keeps the space after it.
std::string_view WithoutTrailingSpaces(std::string_view line) {
  size_t end = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == ' ') continue;
    if (line[i] == '\\') ++i;
    end = i + 1;
  }
  return line.substr(0, end);
}

/// Where the bracket that opens at `open` closes, or `npos`. A first `]` is one of its members.
size_t BracketEnd(std::string_view text, size_t open) {
  const size_t first = open + (text.substr(open + 1, 1).find_first_of("!^") == 0 ? 2 : 1);
  for (size_t i = first; i < text.size(); ++i) {
    if (text[i] == ']' && i > first) return i;
    if (text[i] == '\\') {
      ++i;
    } else if (text.substr(i).starts_with("[:")) {
      const size_t close = text.find(']', i + 3);
      if (close != std::string_view::npos && text[close - 1] == ':') i = close;
    }
  }
  return std::string_view::npos;
}

/// Removes what precedes the next slash outside brackets, and that, escaped or not. Empty for an
/// open bracket or a last backslash, with which git matches nothing.
std::string_view TakeSegment(std::string_view& text) {
  size_t end = 0;
  for (; end < text.size() && text[end] != '/' && !text.substr(end).starts_with("\\/"); ++end) {
    if (text[end] == '\\') {
      ++end;
    } else if (text[end] == '[') {
      end = BracketEnd(text, end);
    }
    if (end >= text.size()) return {};
  }
  const std::string_view segment = text.substr(0, end);
  text.remove_prefix(end);
  TakeUntil(text, '/');
  return segment;
}

bool MatchSegment(const std::string& segment, const char* name) {
  // Most patterns fail at their first or last character, which is far quicker to see.
  constexpr std::string_view kSpecial = "*?[]\\";
  const std::string_view text = name;
  if (text.empty()) return false;
  if (segment.front() != text.front() && kSpecial.find(segment.front()) == std::string_view::npos)
    return false;
  if (segment.back() != text.back() && kSpecial.find(segment.back()) == std::string_view::npos)
    return false;
  return fnmatch(segment.c_str(), name, 0) == 0;
}

/// After a mismatch only the last `**` takes one more name, which is enough.
bool MatchSegments(const std::vector<std::string>& segments, std::string_view path) {
  size_t next = 0;
  size_t after_any = 0;
  std::string_view retry;
  while (!path.empty()) {
    if (next < segments.size() && segments[next] == kAnyDepth) {
      after_any = ++next;
      retry = path;
    } else if (next < segments.size() &&
               MatchSegment(segments[next], std::string(TakeUntil(path, '/')).c_str())) {
      ++next;
    } else if (after_any > 0) {
      TakeUntil(retry, '/');
      path = retry;
      next = after_any;
    } else {
      return false;
    }
  }
  while (next < segments.size() && segments[next] == kAnyDepth) ++next;
  return next == segments.size();
}

}  // namespace

bool Patterns::Parse(std::string_view text, std::string_view folder, bool is_negated) {
  Pattern pattern{.is_negated = is_negated, .is_for_folders = text.ends_with('/')};
  if (pattern.is_for_folders) text.remove_suffix(1);
  if (text.find('/') != std::string_view::npos) pattern.anchor = folder;
  TakePrefix(text, "/");
  if (text.empty() || text.ends_with('/')) return false;
  while (!text.empty()) {
    std::string_view segment = TakeSegment(text);
    if (segment.empty()) return false;
    if (segment.size() > 1 && segment.find_first_not_of('*') == std::string_view::npos) {
      // `a/**` is what lies in `a`, and not `a` itself.
      if (text.empty()) pattern.segments.emplace_back("*");
      segment = kAnyDepth;
    }
    pattern.segments.emplace_back(segment);
  }
  patterns_.push_back(std::move(pattern));
  return true;
}

void Patterns::AddLines(std::string_view text, std::string_view folder) {
  TakePrefix(text, utf8::kByteOrderMark);
  while (!text.empty()) {
    std::string_view line = TakeUntil(text, '\n');
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.starts_with('#')) continue;
    const bool is_negated = TakePrefix(line, "!");
    Parse(WithoutTrailingSpaces(line), folder, is_negated);
  }
}

void Patterns::Add(std::string_view pattern, std::string_view folder) {
  std::string_view rest = pattern;
  const bool is_negated = TakePrefix(rest, "!");
  if (const std::string_view below = Below(folder, rest); !below.empty())
    rest = rest.substr(rest.size() - below.size() - 1);
  const bool is_relative = rest.starts_with("./") || rest.starts_with("../");
  TakePrefix(rest, "./");
  while (TakePrefix(rest, "../")) folder = FolderOf(folder);
  if (!Parse(is_relative ? Join("/", rest) : std::string(rest), folder, is_negated))
    Fail(codes::kInvalidSettings, "`{}` is not a valid pattern", pattern);
}

void Patterns::Append(const Patterns& later) {
  patterns_.insert(patterns_.end(), later.patterns_.begin(), later.patterns_.end());
}

bool Patterns::Match(const std::string& path, bool is_folder) const {
  const char* name = NameOf(path).data();
  const auto last = std::find_if(patterns_.rbegin(), patterns_.rend(), [&](const Pattern& pattern) {
    if (pattern.is_for_folders && !is_folder) return false;
    if (pattern.anchor.empty()) return MatchSegment(pattern.segments.front(), name);
    return MatchSegments(pattern.segments, Below(pattern.anchor, path));
  });
  return last != patterns_.rend() && !last->is_negated;
}

bool Patterns::Cover(const std::string& path, bool is_folder, std::string_view top) const {
  for (std::string_view folder = FolderOf(path); !Below(top, folder).empty();
       folder = FolderOf(folder)) {
    if (Match(std::string(folder), true)) return true;
  }
  return Match(path, is_folder);
}

}  // namespace tvmscript::workspace
