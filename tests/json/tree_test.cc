#include "tvmscript/json/tree.h"

#include <gtest/gtest.h>

#include <cmath>

#include "ir/samples.h"

namespace tvmscript::json {
namespace {

using namespace ir;
using namespace ir::samples;

/// The member `root` of the tree.
std::string Root(const Ref<Object>& node, const Source* source = nullptr) {
  const std::string text = SaveTree(*node, source);
  const size_t begin = text.find(R"("root":)") + std::string_view(R"("root":)").size();
  return text.substr(begin, text.size() - begin - 2);
}

TEST(Tree, NamesItsFormatAndSource) {
  const Source source("a.py", "");
  EXPECT_EQ(SaveTree(*Make<Int>(1), &source), "{\"format\":1,\"source\":\"a.py\",\"root\":1}\n");
  EXPECT_EQ(SaveTree(*Make<Int>(1), nullptr), "{\"format\":1,\"source\":null,\"root\":1}\n");
}

TEST(Tree, DescribesAVariableOnce) {
  const Ref<Var> x = Variable("x");
  EXPECT_EQ(Root(Sum(x, x)), R"({"type":"Add","ty":"int32",)"
                             R"("a":{"type":"Var","id":1,"ty":"int32","name":"x"},)"
                             R"("b":{"type":"Var","id":1,"name":"x"}})");
  EXPECT_NE(Root(Sum(x, Variable("x"))).find(R"("id":2)"), std::string::npos);
}

TEST(Tree, SpansCountRowsAndCodePointsFromOne) {
  const Source source("a.py", "µ + é\r\nµµ = (1,\n 2)");
  List<Object> nodes;
  for (const Span span : {Span{0, 7}, {5, 7}, {0, 2}, {16, 23}, {9, 13}, {0, 99}}) {
    nodes.emplace_back(Make<DummyGlobalInfo>());
    nodes.back()->Place(span);
  }
  EXPECT_EQ(Root(Make<Array>(nodes), &source), R"([{"type":"DummyGlobalInfo","span":[1,1,1,6]},)"
                                               R"({"type":"DummyGlobalInfo","span":[1,5,1,6]},)"
                                               R"({"type":"DummyGlobalInfo","span":[1,1,1,2]},)"
                                               R"({"type":"DummyGlobalInfo","span":[2,6,3,4]},)"
                                               R"({"type":"DummyGlobalInfo","span":[2,1,2,3]},)"
                                               R"({"type":"DummyGlobalInfo"}])");
}

TEST(Tree, PlainValuesAreJsonsOwnWhereItHasThem) {
  EXPECT_EQ(Root(Make<Array>(List<Object>{nullptr, Make<Bool>(true), Make<Float>(2.0),
                                          Make<String>("a\n"), Make<String>("\xff"),
                                          Make<Float>(-HUGE_VAL), PrimType::Get(kBool)})),
            R"([null,true,2.0,"a\n",{"type":"Bytes","base64":"/w=="},)"
            R"({"type":"Float","value":"-Infinity"},{"type":"PrimType","dtype":"bool"}])");
  EXPECT_EQ(Root(MapOf({{"type", Make<Int>(1)}})),
            R"({"type":"Map","keys":["type"],"values":[1]})");
}

TEST(Tree, SpellsOutEnumerationsAndLargeConstants) {
  EXPECT_NE(Root(Fill("i", 4)).find(R"("kind":"serial")"), std::string::npos);
  EXPECT_EQ(Root(IntImm::Get(DataType::UInt(64), -1)),
            R"({"type":"IntImm","ty":"uint64","value":18446744073709551615})");
}

}  // namespace
}  // namespace tvmscript::json
