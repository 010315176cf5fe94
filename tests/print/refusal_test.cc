// IR that no script builds, but that a graph or a program can.

#include <gtest/gtest.h>

#include "ir/samples.h"
#include "tvmscript/base/error.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/print/print.h"

namespace tvmscript::print {
namespace {

using dialect::Version;
using ir::Make;
using ir::Ref;

/// The text, or else the message that refuses it.
std::string Outcome(const ir::Object& node, Version version = dialect::kNewest) {
  try {
    return Print(node, {.version = version});
  } catch (const Error& error) {
    return error.what();
  }
}

Ref<ir::Var> Buffer() {
  ir::BufferType type;
  type.dtype = ir::PrimType::Get(ir::kInt32);
  type.elem_offset = ir::IntImm::Get(ir::kInt64, 0);
  return Make<ir::Var>(ir::Finish(std::move(type)), "A");
}

Ref<ir::PrimFunc> Function(ir::List<ir::Var> params = {}) {
  return Make<ir::PrimFunc>(nullptr, nullptr, std::move(params), ir::TupleType::Void(),
                            Make<ir::Evaluate>(ir::IntImm::Get(ir::kInt32, 0)));
}

Ref<ir::IRModule> ModuleOf(const std::string& name) {
  return Make<ir::IRModule>(ir::List<ir::GlobalVar>{Make<ir::GlobalVar>(nullptr, name)},
                            ir::List<ir::BaseFunc>{Function()});
}

TEST(Refusal, OfWhatAnOlderVersionLacks) {
  EXPECT_EQ(Outcome(*Function({Buffer()}), Version::k25),
            "the buffer parameter `A` has no handle, which TVM 0.25 needs");
  EXPECT_EQ(Outcome(*Make<ir::AllocBuffer>(Buffer()), Version::k23),
            "TVM 0.23 has no `AllocBuffer`");
}

TEST(Refusal, OfAFunctionNameThatWouldBeCode) {
  for (const std::string name : {"f(): pass\nimport os", "a.b", "1st", "while", ""})
    EXPECT_EQ(Outcome(*ModuleOf(name)), "a function cannot be called `" + name + "` in Python");
  EXPECT_NE(Outcome(*ModuleOf("gr\u00f6\u00dfe_2")).find("def gr\u00f6\u00dfe_2():"),
            std::string::npos);
  EXPECT_EQ(Outcome(*Make<ir::GlobalVar>(nullptr, "a.b")), "a.b");
}

TEST(Refusal, OfTextThatIsNotUtf8) {
  const std::string start = "text that is not UTF-8 cannot be printed: byte ";
  const Ref<ir::Expr> half = ir::StringImm::Of("a\xED\xB2\x80");
  EXPECT_EQ(Outcome(*Make<ir::PrimFunc>(nullptr, nullptr, ir::List<ir::Var>(),
                                        ir::TupleType::Void(), Make<ir::Evaluate>(half))),
            start + "0xED after `T.evaluate(\"a`");
  EXPECT_EQ(Outcome(*ModuleOf("f\xC3")), start + "0xC3 after `def f`");
  // What is no script is only shown.
  EXPECT_EQ(Outcome(*half), R"("a\xed\xb2\x80")");
}

}  // namespace
}  // namespace tvmscript::print
