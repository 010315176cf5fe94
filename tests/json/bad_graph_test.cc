#include <gtest/gtest.h>

#include <random>

#include "ir/samples.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/stack.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/json/graph.h"

namespace tvmscript::json {
namespace {

/// `code: message`, or `ok`.
std::string Verdict(const std::string& text) {
  std::string verdict = "ok";
  RunOnLargeStack([&] {
    try {
      LoadGraph(text);
    } catch (const Error& error) {
      verdict = fmt::format("{}: {}", error.code().name(), error.what());
    }
  });
  return verdict;
}

/// A graph whose nodes 0 to 3 are `None`, `int32`, `"x"` and a variable; `more` follow from 4 on.
std::string With(const std::string& more, size_t root = 4) {
  return fmt::format(R"({{"root_index": {}, "nodes": [{{"type": "None"}},
      {{"type": "ir.PrimType", "data": {{"dtype": "int32"}}}}, {{"type": "ffi.String", "data": "x"}},
      {{"type": "ir.Var", "data": {{"ty": 1, "name": 2}}}}, {}]}})",
                     root, more);
}

std::string Add(const std::string& operands) {
  return R"({"type": "prim.Add", "data": {"ty": 1, )" + operands + "}}";
}

/// `count` sums, each of the one before and either that again or the variable.
std::string Chain(size_t count, bool doubling) {
  std::string nodes;
  for (size_t i = 3; i < 3 + count; ++i) {
    nodes += (i > 3 ? "," : "") + Add(fmt::format(R"("a": {}, "b": {})", i, doubling ? i : 3));
  }
  return With(nodes, 3 + count);
}

TEST(BadGraph, ReadsNodesInAnyOrderAndPassesOverTheRest) {
  EXPECT_EQ(Verdict(With(Add(R"("a": 5, "b": 3, "span": 6, "more": [{}])") + "," +
                         Add(R"("a": 3, "b": 3)") + R"(, {"type": "ir.Span", "data": {}})")),
            "ok");
}

TEST(BadGraph, NamesTheNodeAndTheField) {
  const std::string place = "invalid-graph: node 4 (`prim.Add`), field `b`: ";
  EXPECT_EQ(Verdict(With(Add(R"("a": 3, "b": 4)"))), place + "node 4 contains itself");
  EXPECT_EQ(Verdict(With(Add(R"("a": 3, "b": 5)"))), place + "there is no node 5");
  EXPECT_EQ(Verdict(With(Add(R"("a": 3, "b": -1)"))), place + "there is no node -1");
  EXPECT_EQ(Verdict(With(Add(R"("a": 3, "b": 2)"))), place + "`ffi.String` cannot stand here");
  EXPECT_EQ(Verdict(With(Add(R"("a": 3, "b": 0)"))), place + "`None` cannot stand here");
  EXPECT_EQ(Verdict(With(Add(R"("a": 3, "b": "3")"))), place + "expected the index of a node");
  EXPECT_EQ(Verdict(With(Add(R"("a": 3)"))), place + "it is missing");
}

TEST(BadGraph, RejectsWhatIsNoGraph) {
  for (const char* text :
       {"", "{", "[]", "1", "{}", "\"\xff\"", R"({"root_index": 0, "nodes": []})",
        R"({"root_index": 0, "nodes": [1]})", R"({"root_index": 0, "nodes": [{}]})",
        R"({"root_index": 1, "nodes": [{"type": "None"}]})",
        R"({"root_index": 0, "nodes": [{"type": "None"}]})"}) {
    EXPECT_TRUE(Verdict(text).starts_with("invalid-graph")) << text << ": " << Verdict(text);
  }
}

TEST(BadGraph, RejectsBadData) {
  for (
      const char* node : {
          R"({"type": "int", "data": 9223372036854775808})",
          R"({"type": "int"})",
          R"({"type": "DataType", "data": "int32x0"})",
          R"({"type": "ffi.Array", "data": [[1]]})",
          R"({"type": "ffi.Map", "data": [2]})",
          R"({"type": "ffi.Map", "data": [2, 0, 2, 0]})",
          R"({"type": "ffi.Bytes", "data": "a?"})",
          R"({"type": "ffi.Tensor", "data": "P6G0lvBAXt0A"})",
          // One byte short, and an extent of 2^62.
          R"({"type": "ffi.Tensor", "data": "P6G0lvBAXt0AAAAAAAAAAAEAAAAAAAAAAQAAAAAIAQACAAAAAAAAAAIAAAAAAAAAAQ=="})",
          R"({"type": "ffi.Tensor", "data": "P6G0lvBAXt0AAAAAAAAAAAEAAAAAAAAAAQAAAAAIAQAAAAAAAAAAQAAAAAAAAAAA"})",
          R"({"type": "tirx.IterVar", "data": {"dom": 0, "var": 3, "iter_type": 9, "thread_tag": 2}})",
          R"({"type": "ir.FloatImm", "data": {"ty": 1, "value": 1.5}})",
          R"({"type": "ir.IntImm", "data": {"ty": 1, "value": 5}}, {"type": "int", "data": 2147483648})",
          R"({"type": "ir.Tuple", "data": {"ty": 5, "fields": 6}}, {"type": "ir.TupleType", "data": {"fields": 7}},
             {"type": "ffi.Array", "data": []}, {"type": "ffi.Array", "data": [1]})",
          // A shape variable of no dimensions, in a tensor of two.
          R"({"type": "relax.TensorType", "data": {"shape": 5, "dtype": 1, "vdevice": 0, "ndim": 2}},
             {"type": "ir.Var", "data": {"ty": 6, "name": 2}},
             {"type": "relax.ShapeType", "data": {"ndim": 0, "values": 7}}, {"type": "ffi.Array", "data": []})",
          R"({"type": "relax.expr.ShapeExpr", "data": {"ty": 1}})",
          R"({"type": "tirx.DeclBuffer", "data": {"buffer": 3, "data": 3}})",
          R"({"type": "tirx.SeqStmt", "data": {"seq": 5}}, {"type": "ffi.Array", "data": []})",
      }) {
    EXPECT_TRUE(Verdict(With(node)).starts_with("invalid-graph: node 4")) << Verdict(With(node));
  }
}

TEST(BadGraph, DoesNotBlameTheGraphForWhatWeLack) {
  for (const std::string& text : {
           With(R"({"type": "te.Reduce", "data": {}})"),
           With(R"({"type": "ir.Op", "data": "tirx.custom"})"),
           With(R"({"type": "ffi.Function", "data": {}})"),
           With(R"({"type": "int", "data": 1}], "metadata": {"tvm_version": "0.19.0"}, "x": [)"),
           With(R"({"type": "int", "data": 1}], "metadata": {"tvmscript_format": 2}, "x": [)"),
       }) {
    EXPECT_TRUE(Verdict(text).starts_with("unsupported")) << Verdict(text);
  }
}

TEST(BadGraph, BoundsDepthAndSize) {
  EXPECT_EQ(Verdict(Chain(limits::kTreeHeight - 10, false)), "ok");
  EXPECT_EQ(Verdict(Chain(10, true)), "ok");
  for (const std::string& text : {Chain(2 * size_t{limits::kTreeHeight}, false), Chain(100, true),
                                  R"({"x": )" + std::string(100'000, '[')}) {
    EXPECT_TRUE(Verdict(text).starts_with("limit-exceeded")) << Verdict(text);
  }
}

TEST(BadGraph, AnOperatorIsNoArgument) {
  const auto call_of = [](int argument) {
    return With(fmt::format(R"({{"type": "ir.Call",
        "data": {{"ty": 1, "op": 5, "args": 6, "attrs": 0, "ty_args": 7}}}},
        {{"type": "ir.Op", "data": "tirx.clz"}}, {{"type": "ffi.Array", "data": [{}]}},
        {{"type": "ffi.Array", "data": []}})",
                            argument));
  };
  EXPECT_EQ(Verdict(call_of(3)), "ok");
  EXPECT_TRUE(Verdict(call_of(5)).ends_with("an operator cannot be an intrinsic's argument"));
}

TEST(BadGraph, IsNotMadeByATypeKeyWithQuotes) {
  const auto attrs = ir::Make<ir::Attrs>("a\"b", ir::Make<ir::Map>());
  EXPECT_EQ(Verdict(SaveGraph(*attrs, dialect::kNewest)),
            "unsupported: node 1 (`a\"b`): a node of this type cannot be read here");
}

TEST(BadGraph, WhatSurvivesCorruptionCanBeSavedAgain) {
  const std::string good = SaveGraph(*ir::samples::Fill("i", 4), dialect::kNewest);
  std::mt19937 random(7);
  int accepted = 0;
  for (int i = 0; i < 1000; ++i) {
    std::string text = good;
    const size_t digit = text.find_first_of("0123456789", random() % (text.size() - 4));
    text.replace(digit, 1, std::to_string(random() % 25));
    Graph graph;
    try {
      graph = LoadGraph(text);
    } catch (const Error&) {
      continue;
    }
    ++accepted;
    const Graph again = LoadGraph(SaveGraph(*graph.root, graph.version));
    ASSERT_TRUE(ir::StructuralEqual(*graph.root, *again.root, ir::FreeVars::kByPosition)) << text;
  }
  EXPECT_GT(accepted, 20);
  EXPECT_LT(accepted, 900);
}

}  // namespace
}  // namespace tvmscript::json
