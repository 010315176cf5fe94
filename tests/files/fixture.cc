#include "files/fixture.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <fstream>
#include <set>
#include <sstream>

#include "invariants/scripts.h"
#include "tvmscript/base/edits.h"
#include "tvmscript/base/file.h"
#include "tvmscript/base/render.h"
#include "tvmscript/lint/check.h"

namespace tvmscript::files {
namespace {

namespace fs = std::filesystem;

/// The words after `tag`, if `line` has it.
std::vector<std::string> WordsAfter(std::string_view tag, std::string_view line) {
  const size_t start = line.find(tag);
  if (start == std::string_view::npos) return {};
  std::istringstream rest(std::string(line.substr(start + tag.size())));
  return {std::istream_iterator<std::string>(rest), {}};
}

struct Directives {
  eval::Options options{.verify = true};
  bool styles = false;
  bool lint = false;
};

Directives ReadDirectives(std::string_view text) {
  Directives directives;
  for (const std::string& word : WordsAfter("# test:", text.substr(0, text.find('\n')))) {
    const std::string value = word.substr(word.find('=') + 1);
    if (word == "styles") {
      directives.styles = true;
    } else if (word == "lint") {
      directives.lint = true;
    } else if (word.starts_with("version=") && dialect::ParseVersion(value)) {
      directives.options.version = dialect::ParseVersion(value);
    } else if (word.starts_with("name=")) {
      directives.options.name = value;
    } else if (word.starts_with("-D") && value != word) {
      directives.options.defines.push_back({word.substr(2, word.find('=') - 2), value});
    } else {
      ADD_FAILURE() << "unknown directive " << word;
    }
  }
  return directives;
}

/// Rows and the codes on them.
using Findings = std::multiset<std::pair<uint32_t, std::string>>;

Findings Expected(const Script& script) {
  Findings findings;
  std::istringstream lines(script.source.text());
  uint32_t row = 1;
  for (std::string line; std::getline(lines, line); ++row) {
    for (const std::string& code : WordsAfter("# expect:", line)) findings.emplace(row, code);
  }
  return findings;
}

Findings Found(const Script& script) {
  Findings findings;
  for (const Diagnostic& diagnostic : script.result.diagnostics) {
    findings.emplace(script.source.Locate(diagnostic.span.begin).row, diagnostic.code.name());
  }
  return findings;
}

std::string Snapshot(const Script& script, bool styles) {
  const dialect::Version version = script.result.version;
  std::string text = fmt::format("=== TVM {}\n", Name(version));
  text += RenderText(script.result.diagnostics, false);
  for (const eval::Definition& definition : script.result.definitions) {
    for (const eval::Gap& gap : definition.gaps) {
      text += fmt::format("=== {} lacks `{}`: {}\n", definition.name, gap.name, gap.origin.message);
    }
    if (!script.IsWhole(definition)) continue;
    text += fmt::format("=== {}\n{}\n", definition.name,
                        print::Print(*definition.ir, {.version = version}));
    if (!styles) continue;
    for (const Style& style : Styles(version)) {
      text += fmt::format("=== {}, {}\n{}\n", definition.name, style.name,
                          print::Print(*definition.ir, style.options));
    }
  }
  return text;
}

/// Empty if nothing has a fix. Each fix must cure its finding, and bring no other.
std::string FixedText(const Script& script, const eval::Options& options) {
  std::vector<Fix> fixes;
  for (const Diagnostic& diagnostic : script.result.diagnostics) {
    if (!diagnostic.fix.edits.empty()) fixes.push_back(diagnostic.fix);
  }
  if (fixes.empty()) return "";
  const Source fixed(script.source.name(), ApplyFixes(script.source.text(), fixes).text);
  const syntax::Tree tree = syntax::Parse(fixed);
  const Diagnostics left = lint::Check(tree, {options}).diagnostics;
  EXPECT_EQ(left.size() + fixes.size(), script.result.diagnostics.size())
      << RenderText(left, false);
  return "=== fixed\n" + fixed.text();
}

}  // namespace

void RunFixture(const fs::path& path, bool update) {
  const std::string text = ReadSource(path)->text();
  const Directives directives = ReadDirectives(text);
  Script script(path.filename(), text, directives.options);
  ExpectInvariants(script);
  if (directives.lint) {
    script.result.diagnostics = lint::Check(script.tree, {directives.options}).diagnostics;
    script.result.definitions.clear();
  }
  EXPECT_EQ(Found(script), Expected(script)) << RenderText(script.result.diagnostics, false);

  std::string snapshot = Snapshot(script, directives.styles);
  if (directives.lint) snapshot += FixedText(script, directives.options);
  const fs::path snapshot_path = fs::path(path).replace_extension(".snap");
  if (update) std::ofstream(snapshot_path, std::ios::binary) << snapshot;
  EXPECT_EQ(ReadSource(snapshot_path)->text(), snapshot)
      << "if the change is right, run `files_test --update`";
}

void RunGenerated(const fs::path& path) {
  const Script script(path, ReadSource(path)->text(), {.verify = true});
  const Diagnostics& diagnostics = script.result.diagnostics;
  if (script.source.text().starts_with("# well typed")) {
    ASSERT_EQ(script.result.definitions.size(), 1);
    EXPECT_TRUE(script.IsWhole(script.result.definitions.front()))
        << RenderText(diagnostics, false);
  }
  for (const Diagnostic& diagnostic : diagnostics) {
    EXPECT_NE(diagnostic.code, codes::kUnsupported) << RenderText({diagnostic}, false);
  }
  ExpectInvariants(script);
}

}  // namespace tvmscript::files
