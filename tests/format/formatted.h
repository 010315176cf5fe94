#pragma once

#include <gtest/gtest.h>

#include "tvmscript/base/edits.h"
#include "tvmscript/format/format.h"

namespace tvmscript::format {

/// Fails the current test unless the tree and the comments stay, and a second pass changes nothing.
inline std::string Formatted(const std::string& text, const Options& options = {}) {
  const auto apply = [&](const syntax::Tree& tree) {
    const Fix fix{.edits = Format(tree, options)};
    return ApplyFixes(tree.source().text(), {&fix, 1}).text;
  };
  const Source source("before.py", text);
  const syntax::Tree before = syntax::Parse(source);
  EXPECT_FALSE(HasErrors(before.diagnostics())) << text;
  if (HasErrors(before.diagnostics())) return text;
  const Source result("after.py", apply(before));
  const syntax::Tree after = syntax::Parse(result);
  const std::string fault = Fingerprint(before).FindFault(after);
  EXPECT_EQ(fault, "") << text << "\nbecame\n" << result.text();
  if (fault.empty()) {
    EXPECT_EQ(apply(after), result.text()) << text;
  }
  return result.text();
}

}  // namespace tvmscript::format
