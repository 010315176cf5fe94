#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tvmscript::workspace {

/// A list of patterns in the syntax of .gitignore, of which the last that matches decides. All
/// folders and paths are absolute.
class Patterns {
 public:
  /// The lines of a .gitignore file that lies in `folder`.
  void AddLines(std::string_view text, std::string_view folder);
  /// A pattern from a setting or a flag, which may also be a path as a shell takes it: `./a`,
  /// `../a`, or `folder` and more. Throws `Error` with `kInvalidSettings` if it is malformed.
  void Add(std::string_view pattern, std::string_view folder);
  void Append(const Patterns& later);

  /// Of `path` itself, whatever holds for the folders around it.
  [[nodiscard]] bool Match(const std::string& path, bool is_folder) const;
  /// Of `path`, or of a folder around it that lies under `top`.
  [[nodiscard]] bool Cover(const std::string& path, bool is_folder, std::string_view top) const;

 private:
  struct Pattern {
    /// Where `segments` start; empty for a name at any depth.
    std::string anchor;
    /// What stands between slashes. `**` is any number of them.
    std::vector<std::string> segments;
    bool is_negated = false;
    bool is_for_folders = false;
  };

  /// False if it is malformed.
  bool Parse(std::string_view text, std::string_view folder, bool is_negated);

  std::vector<Pattern> patterns_;
};

}  // namespace tvmscript::workspace
