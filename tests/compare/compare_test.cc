#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <random>

#include "files/script.h"
#include "tvmscript/base/file.h"
#include "tvmscript/compare/render.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::compare {
namespace {

using files::Script;

std::string PathOf(const std::string& name) {
  return TVMSCRIPT_SOURCE_DIR "/tests/compare/fixtures/" + name;
}

Side SideOf(const Script& script, size_t index) {
  const eval::Definition& definition = script.result.definitions.at(index);
  return {definition.ir.get(), script.result.version, &script.source, definition.name};
}

/// `UPDATE=1 build/compare_test` rewrites the snapshots.
void ExpectSnapshot(const std::string& name) {
  const Script script(name + ".py", ReadSource(PathOf(name + ".py"))->text(), {});
  ASSERT_FALSE(HasErrors(script.result.diagnostics)) << script.result.diagnostics[0].message;
  std::string text;
  for (size_t i = 1; i < script.result.definitions.size(); ++i) {
    text += "=== " + script.result.definitions[i].name + '\n' +
            RenderText(Compare(SideOf(script, 0), SideOf(script, i)));
  }
  if (std::getenv("UPDATE") != nullptr) std::ofstream(PathOf(name + ".snap")) << text;
  EXPECT_EQ(text, ReadSource(PathOf(name + ".snap"))->text());
}

TEST(Compare, Kernels) { ExpectSnapshot("kernels"); }
TEST(Compare, RelaxFunctions) { ExpectSnapshot("relax"); }
TEST(Compare, Modules) { ExpectSnapshot("modules"); }

/// Changes a digit or a one-letter name, or drops, repeats, moves or outdents a line.
std::string Edited(std::string text, std::mt19937& chance) {
  const size_t at = chance() % text.size();
  const size_t begin = text.rfind('\n', at) + 1;
  const std::string line = text.substr(begin, text.find('\n', begin) + 1 - begin);
  const auto replace = [&](std::string_view letters) {
    const size_t found = text.find_first_of(letters, at);
    if (found != std::string::npos) text[found] = letters[chance() % letters.size()];
    return text;
  };
  switch (chance() % 7) {
    case 0:
      return replace("012468");
    case 1:
      return replace(chance() % 2 == 0 ? "ABC" : "ij");
    case 2:
      return replace("+*-");
    case 3:
      return text.erase(begin, line.size());
    case 4:
      return text.insert(begin, line);
    case 5:
      return text.erase(begin, line.size()).insert(text.rfind('\n', begin - 2) + 1, line);
    default:
      return text.erase(begin, line.starts_with("    ") ? 4 : 0);
  }
}

TEST(Compare, IsEmptyExactlyIfTheIrIsEqual) {
  std::mt19937 chance(1);
  std::array<int, 2> outcomes{};
  for (const std::string name : {"kernels.py", "relax.py", "modules.py"}) {
    const Script original(name, ReadSource(PathOf(name))->text(), {});
    for (int round = 0; round < 600; ++round) {
      const size_t index = chance() % original.result.definitions.size();
      std::string text(original.source.Text(original.result.definitions[index].span));
      for (uint32_t edits = 1 + chance() % 2; edits > 0; --edits)
        text = Edited(text + '\n', chance);
      const Script copy("copy.py", text, {.version = original.result.version});
      if (copy.result.definitions.size() != 1 || !copy.IsWhole(copy.result.definitions[0]))
        continue;

      const Side before = SideOf(original, index);
      const Side after = SideOf(copy, 0);
      const bool is_equal = ir::StructuralEqual(*before.root, *after.root);
      ++outcomes[is_equal ? 1 : 0];
      for (const Comparison& found : {Compare(before, after), Compare(after, before)}) {
        ASSERT_EQ(found.empty(), is_equal) << text;
        // That message is the last resort, for a difference that no line shows.
        ASSERT_EQ(RenderText(found).find("the IR differs"), std::string::npos) << text;
      }
    }
  }
  EXPECT_GT(outcomes[0], 200);
  EXPECT_GT(outcomes[1], 50);
}

std::vector<std::string> Messages(const std::string& before, const std::string& after) {
  const Script left("a.py", before, {});
  const Script right("b.py", after, {});
  std::vector<std::string> messages;
  for (const Entry& entry : Compare(SideOf(left, 0), SideOf(right, 0))) {
    for (const Difference& difference : entry.differences) {
      messages.push_back(
          std::to_string(difference.after.place.value_or(Position()).row) + ' ' +
          (difference.pieces.empty() ? difference.message : difference.pieces[0].message));
    }
  }
  return messages;
}

TEST(Compare, KeepsItsPlaceAmongThousandsOfEqualLayers) {
  const auto layers = [](const std::string& prefix, bool is_changed) {
    std::string text = "@R.function\ndef f(" + prefix + "0: R.Tensor((4,), 'float32')):\n";
    for (int i = 1; i <= 3000; ++i) {
      const std::string input = prefix + std::to_string(i - 1);
      if (is_changed && i == 700) text += "    extra = R.exp(" + input + ")\n";
      const char* op = is_changed && i == 2000 ? "tanh" : i % 3 == 0 ? "abs" : "exp";
      text += "    " + prefix + std::to_string(i) + " = R." + op + '(' + input + ")\n";
    }
    return text + "    return " + prefix + "3000\n";
  };
  EXPECT_EQ(Messages(layers("x", false), layers("y", true)),
            (std::vector<std::string>{"702 added a binding", "2003 `R.exp` became `R.tanh`"}));
}

TEST(Compare, KnowsAParameterByItsNameAndUse) {
  const auto product = [](const std::string& type) {
    return "@R.function\ndef f(a: " + type +
           ", b: R.Tensor(('n', 'p'))):\n  return R.matmul(a, b)\n";
  };
  EXPECT_EQ(Messages(product("R.Tensor(('m', 'n'))"), product("R.Tensor")),
            std::vector<std::string>{"2 `shape`: `R.shape([m, n])` became `None`"});
}

/// A private kernel with these parameters and lines.
std::string Kernel(const std::string& parameters, const std::string& lines) {
  return "@T.prim_func(private=True, s_tir=True)\ndef f(" + parameters + "):\n" + lines + '\n';
}

using Strings = std::vector<std::string>;

TEST(Compare, OneChangeHidesNoOther) {
  const auto kernel = [](const std::array<std::string, 6>& part) {
    return Kernel("A: T.Buffer((" + part[0] + ",), 'int32'), B: T.Buffer((4,), 'int32')",
                  "  C = T.decl_buffer((" + part[0] +
                      ",), 'int32', data=A.data, elem_offset=" + part[1] +
                      ")\n"
                      "  T.call_extern('" +
                      part[2] +
                      "', 'g', A[0])\n"
                      "  T.attr(" +
                      part[3] +
                      ", 'k', A[0])\n"
                      "  with T.sblock('b'):\n"
                      "    " +
                      part[4] +
                      "\n"
                      "    B[0] = A[0] " +
                      part[5] + " B[1]");
  };
  const std::array<std::string, 6> before{"4", "1", "int32", "'x'", "T.block_attr({})", "+"};
  const std::array<std::string, 6> after{"8", "2", "int8", "'y'", "T.reads(A[0])", "-"};
  const std::array<std::string, 6> signs{"`shape`", "`elem_offset`",    "int8",
                                         "\"y\"",   "removed a region", "A[0] - B[1]`"};
  for (uint32_t chosen = 1; chosen < 64; ++chosen) {
    std::array<std::string, 6> parts = before;
    for (size_t i = 0; i < parts.size(); ++i) {
      if ((chosen >> i & 1) != 0) parts[i] = after[i];
    }
    const Script left("a.py", kernel(before), {});
    const Script right("b.py", kernel(parts), {});
    ASSERT_FALSE(HasErrors(right.result.diagnostics)) << right.result.diagnostics[0].message;
    const std::string text = RenderText(Compare(SideOf(left, 0), SideOf(right, 0)));
    for (size_t i = 0; i < parts.size(); ++i)
      EXPECT_EQ(text.find(signs[i]) != std::string::npos, parts[i] == after[i]) << signs[i] << '\n'
                                                                                << text;
  }
}

TEST(Compare, WhatTradesPlacesHasMoved) {
  const std::string a = "A: T.Buffer((8, 8), 'int32')";
  const std::string b = "B: T.Buffer((8, 8), 'int32')";
  const auto nest = [&](const std::string& loops) {
    return Kernel(a, "  for " + loops + " in T.grid(8, 8, 8):\n    A[i, j] = k");
  };
  EXPECT_EQ(Messages(nest("i, j, k"), nest("j, k, i")),
            Strings{"3 moved a loop to just inside that of `k`"});
  const std::string copy = "  A[0, 0] = B[1, 1]";
  EXPECT_EQ(Messages(Kernel(a + ", " + b, copy), Kernel(b + ", " + a, copy)),
            Strings{"2 moved a parameter"});
  EXPECT_EQ(Messages(Kernel(a, "  A[0, 0] = 1\n  A[1, 0] = 2"),
                     Kernel(a, "  A[1, 0] = 2\n  A[0, 0] = 1")),
            Strings{"4 moved a statement"});
}

TEST(Compare, CountsAWholeBranchAsOne) {
  const std::string head = "  if n > 0:\n    T.evaluate(1)";
  EXPECT_EQ(Messages(Kernel("n: T.int32", head),
                     Kernel("n: T.int32", head + "\n  else:\n    T.evaluate(2)")),
            Strings{"6 added a branch"});
}

TEST(Compare, ReadsASharedExpressionOnce) {
  const auto squared = [](int64_t start) {
    ir::Ref<ir::Expr> value = ir::IntImm::Get(ir::kInt32, start);
    for (int i = 0; i < 60; ++i)
      value = ir::MakeKind<ir::Binary>(ir::Kind::kMul, value->ty, value, value);
    return ir::Make<ir::Evaluate>(value);
  };
  const Comparison found = Compare({squared(2).get()}, {squared(3).get()});
  EXPECT_EQ(found.at(0).differences.at(0).after.text, "<Evaluate>");
}

TEST(Compare, PairsFreeVariablesOnlyOnRequest) {
  const auto use = [](const char* name) {
    return ir::Make<ir::Evaluate>(ir::Make<ir::Var>(ir::PrimType::Get(ir::kInt32), name));
  };
  const auto before = use("x");
  const auto after = use("x");
  EXPECT_EQ(Compare({before.get()}, {after.get()}).at(0).differences.at(0).pieces.at(0).message,
            "`x` became another `x`");
  EXPECT_TRUE(Compare({before.get()}, {after.get()}, {ir::FreeVars::kByPosition}).empty());
}

TEST(Compare, NeverCallsUnknownValuesEqual) {
  const std::string factory =
      "def make(n):\n    @T.prim_func\n    def f(A: T.Buffer((2,), 'int32')):\n        A[0] = n\n";
  EXPECT_EQ(Messages(factory, factory).size(), 1);
}

}  // namespace
}  // namespace tvmscript::compare
