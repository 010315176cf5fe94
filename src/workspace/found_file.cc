#include "found_file.h"

#include "tvmscript/base/fail.h"
#include "tvmscript/base/file.h"
#include "tvmscript/workspace/unified_diff.h"

namespace tvmscript::workspace {

std::optional<Diagnostic> ReadInto(std::unique_ptr<Source>& source, const FoundFile& file,
                                   const std::string& stdin_text) {
  try {
    if (file.leaves_project)
      Fail(codes::kUnreadableFile,
           "`{}` is a link that leads outside the project; name it to have it read, or exclude it",
           file.name);
    source =
        file.is_stdin ? std::make_unique<Source>(file.name, stdin_text) : ReadSource(file.name);
    return std::nullopt;
  } catch (const Error& error) {
    source = std::make_unique<Source>(file.name, "");
    return Diagnostic::At(error.code(), *source, {}, error.what());
  }
}

Diagnostic OutOfMemory(std::unique_ptr<Source>& source, const FoundFile& file) {
  source.reset();
  source = std::make_unique<Source>(file.name, "");
  return Diagnostic::At(codes::kUnreadableFile, *source, {}, "out of memory");
}

bool Diff::Add(const FoundFile& file, std::string_view before, std::string_view after) {
  // `patch` follows no link.
  const std::string path = file.path.empty() ? file.name : Resolve(file.path);
  if (!shown_.insert(path).second) return false;
  text_ += UnifiedDiff(Shorten(working_folder_, path), before, after);
  return true;
}

}  // namespace tvmscript::workspace
