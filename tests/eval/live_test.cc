#include "tvmscript/eval/live.h"

#include <gtest/gtest.h>

#include <functional>
#include <map>

#include "tvmscript/base/fail.h"
#include "tvmscript/print/print.h"

namespace tvmscript::eval {
namespace {

using Action = Request::Action;
using Helper = std::function<Datum(const std::vector<Datum>&, Session&)>;

Request CallOf(const char* path, std::vector<Datum> operands = {}) {
  operands.insert(operands.begin(), {BuiltinName{path}});
  return {Action::kCall, "", std::move(operands), {}};
}

/// A program whose objects are all functions.
class Program final : public LiveHost {
 public:
  Datum Answer(Request& request, Session& session) override {
    Items found;
    if (request.action == Action::kCall) {
      const Foreign& callee = std::get<Foreign>(request.operands[0].value);
      return (*static_cast<Helper*>(callee.get()))(request.operands, session);
    }
    if (request.action == Action::kLookUp && names.contains(request.name))
      found.items.push_back(names[request.name]);
    return {found};
  }

  /// The last line of the function `f`, or the first diagnostic.
  std::string Build(const std::string& body) {
    const Source source("live.py", "def f(x: T.int32):\n    " + body + "\n");
    const auto tree = std::make_shared<syntax::Tree>(syntax::Parse(source));
    const LiveCode code{tree, FindDefinition(*tree, "f", 2), std::make_shared<char>()};
    const Result result = EvaluateLive({CallOf("T.prim_func")}, code, *this, {});
    if (!result.diagnostics.empty()) return result.diagnostics[0].message;
    const std::string text = print::Print(*result.definitions[0].ir);
    return text.substr(text.find_first_not_of(' ', text.rfind('\n') + 1));
  }

  void Define(const std::string& name, Helper helper) {
    names[name] = {Foreign(std::make_shared<Helper>(std::move(helper)))};
  }

  std::map<std::string, Datum> names{{"T", {BuiltinName{"T"}}}};
};

TEST(Live, NamesAreTheProgramsValues) {
  Program program;
  program.names["sizes"] = {Items{Items::Form::kTuple, {{int64_t{3}}, {int64_t{5}}}}};
  EXPECT_EQ(program.Build("T.evaluate(x * sizes[1])"), "T.evaluate(x * 5)");
  EXPECT_EQ(program.Build("T.evaluate(other)"), "`other` is not defined");
}

TEST(Live, AHelperComputesAndEmits) {
  Program program;
  program.Define("emit_square", [](const std::vector<Datum>& operands, Session& session) {
    const Datum square =
        session.Perform({Action::kOperator, "mul", {operands[1], operands[1]}, {}});
    return session.Perform(CallOf("T.evaluate", {square}));
  });
  EXPECT_EQ(program.Build("emit_square(x + 1)"), "T.evaluate((x + 1) * (x + 1))");
}

TEST(Live, AHelpersFailureIsADiagnostic) {
  Program program;
  program.Define("broken",
                 [](const std::vector<Datum>& /*operands*/, Session& /*session*/) -> Datum {
                   Fail(codes::kInvalidCall, "it broke");
                 });
  EXPECT_EQ(program.Build("broken()"), "it broke");
}

TEST(Live, WhatNeedsADefinitionStaysARequest) {
  Program program;
  const auto alone = [&](const Request& request) {
    return PerformAlone(request, program, dialect::kNewest).value;
  };
  EXPECT_EQ(print::Print(*std::get<ir::Ref<ir::Object>>(alone(CallOf("T.int64", {{int64_t{4}}})))),
            "T.int64(4)");
  EXPECT_TRUE(std::holds_alternative<Request>(alone(CallOf("R.Tensor"))));
  EXPECT_THROW(alone(CallOf("T.evaluate", {{int64_t{0}}})), Error);
}

}  // namespace
}  // namespace tvmscript::eval
