#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "paths.h"
#include "tvmscript/base/diagnostic.h"
#include "tvmscript/workspace/find_files.h"

/// What every command does with a file that it has found.
namespace tvmscript::workspace {

/// Sets `source` to the file's text. If that cannot be read, `source` is empty and the result,
/// which points into it, says why.
std::optional<Diagnostic> ReadInto(std::unique_ptr<Source>& source, const FoundFile& file,
                                   const std::string& stdin_text);

/// The same result for a file that needs more memory than there is. The others may need less.
Diagnostic OutOfMemory(std::unique_ptr<Source>& source, const FoundFile& file);

/// One unified diff of many files.
class Diff {
 public:
  /// False if the file is in it already, under another name.
  bool Add(const FoundFile& file, std::string_view before, std::string_view after);
  [[nodiscard]] std::string Take() { return std::move(text_); }

 private:
  std::string working_folder_ = WorkingFolder();
  std::set<std::string> shown_;
  std::string text_;
};

}  // namespace tvmscript::workspace
