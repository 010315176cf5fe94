#include "tvmscript/json/graph.h"

#include <gtest/gtest.h>

#include <cmath>

#include "ir/samples.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/dialect/relax_operators.h"
#include "tvmscript/dialect/target.h"
#include "tvmscript/ir/layout.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::json {
namespace {

using namespace ir;
using namespace ir::samples;
using dialect::Version;
using namespace std::string_literals;

/// The graph of `node`, after a check that it reads back as equal.
std::string RoundTrip(const Ref<Object>& node, Version version = dialect::kNewest) {
  std::string text = SaveGraph(*node, version);
  const Graph graph = LoadGraph(text);
  EXPECT_EQ(graph.version, version);
  if (const auto mismatch = FirstMismatch(*node, *graph.root, FreeVars::kByPosition)) {
    ADD_FAILURE() << mismatch->path << ": " << mismatch->difference << "\n" << text;
  }
  return text;
}

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

Ref<Object> Constant() {
  const auto type = Make<TensorType>(ShapeExpr::Of({IntImm::Get(kInt64, 2)}),
                                     PrimType::Get(DataType::Int(8)), nullptr, 1);
  return Make<GenericConst>(type, Make<Tensor>(DataType::Int(8), std::vector<int64_t>{2}, "\1\2"));
}

TEST(Graph, ListsChildrenBeforeTheirParents) {
  const Ref<Var> x = Variable("x");
  EXPECT_EQ(RoundTrip(Sum(x, x)), R"({"metadata":{"tvm_version":"0.27.0","tvmscript_format":1},
"nodes":[
{"type":"None"},
{"type":"ir.PrimType","data":{"dtype":"int32"}},
{"type":"ffi.String","data":"x"},
{"type":"ir.Var","data":{"ty":1,"name":2}},
{"type":"prim.Add","data":{"ty":1,"a":3,"b":3}}
],
"root_index":4}
)");
}

TEST(Graph, KeepsSharedNodesSharedAndNamesakesApart) {
  const Ref<Expr> shared = Sum(Variable("x"), Variable("x"));
  const Graph graph = LoadGraph(SaveGraph(*Sum(shared, shared), Version::k27));
  const auto& outer = graph.root->To<Binary>();
  EXPECT_EQ(outer.a, outer.b);
  EXPECT_NE(outer.a->To<Binary>().a, outer.a->To<Binary>().b);
  EXPECT_EQ(outer.ty.get(), PrimType::Get(kInt32));
}

TEST(Graph, KeepsEveryNumber) {
  List<Object> items{Make<Int>(INT64_MIN), Make<Bool>(true), nullptr,
                     Make<DataTypeValue>(DataType::Void()), IntImm::Get(kInt64, INT64_MAX)};
  for (const double value :
       {0.1, -0.0, 3.0, 1e22, 1.2345678901234567e19, 5e-324, std::nan(""), HUGE_VAL, -HUGE_VAL}) {
    items.emplace_back(Make<Float>(value));
    items.emplace_back(Make<FloatImm>(PrimType::Get(kFloat64), value));
  }
  EXPECT_HAS(RoundTrip(Make<Array>(items)), R"("data":-Infinity)");
  EXPECT_HAS(RoundTrip(IntImm::Get(DataType::UInt(64), -1)), R"("18446744073709551615")");
}

TEST(Graph, KeepsEveryString) {
  for (const std::string& text : {""s, "a\0b\x1f\n\"\\"s, R"(\" NaN)"s, "µ"s, "\xff"s, "\xff\xfe"s,
                                  "\xed\xa0\x80"s, std::string(200'000, 'x')}) {
    RoundTrip(MapOf({{text, StringImm::Of(text)}}));
    const Graph graph = LoadGraph(SaveGraph(*Variable(text), Version::k27));
    EXPECT_EQ(graph.root->To<Var>().name, text);
  }
}

TEST(Graph, KeepsWhatOnlyOldVersionsHave) {
  BufferType type = Buffer("A", Make<Var>(PrimType::Get(kInt32), "n", true))->buffer();
  type.data = Make<Var>(Make<PointerType>(type.dtype, "global"), "A");
  type.auto_broadcast = true;
  type.axis_separators = {Number(1)};
  const auto buffer = Make<Var>(Finish(type), "A");
  const auto store =
      Make<BufferStore>(buffer, Number(1), List<Expr>{Number(0)}, IntImm::Get(kBool, 1));
  const auto allocate =
      Make<Allocate>(type.data, type.dtype, List<Expr>{Number(4)}, IntImm::Get(kBool, 1));
  const auto scope = Make<Scope>(Make<SeqStmt>(List<Stmt>{allocate, store}));
  EXPECT_HAS(RoundTrip(Make<SeqStmt>(List<Stmt>{scope, store}), Version::k23), R"("is_size":true)");
}

TEST(Graph, TellsAnAbsentListFromAnEmptyOne) {
  RoundTrip(Make<ShapeType>(0, true));
  RoundTrip(Make<ShapeType>(0, false));
  RoundTrip(Make<FuncType>(List<Type>{}, AnyType::Get(), true, false));
  EXPECT_HAS(RoundTrip(Make<FuncType>(List<Type>{}, AnyType::Get(), false, true, "rule")),
             R"({"type":"ir.EnvFunc","data":"rule"})");
}

TEST(Graph, KeepsLayoutsDevicesAndPlacements) {
  RoundTrip(Make<TileLayout>(List<Iter>{Make<Iter>(Number(4), Number(1))}));
  const auto mesh = Make<DeviceMesh>(std::vector<int64_t>{1, 2}, std::vector<int64_t>{0, 1});
  RoundTrip(Make<DTensorType>(Make<TensorType>(), mesh,
                              Make<Placement>(std::vector<int64_t>{Placement::kReplica, 0})));
  for (const char* text : {"apple/m1-gpu", R"({"kind": "composite", "devices": ["c", "cuda"]})"}) {
    const auto target = dialect::MakeTarget(*Make<String>(text), nullptr, Version::k27);
    EXPECT_HAS(RoundTrip(Make<VDevice>(target, 1, "global")), "target.TargetKind");
  }
}

TEST(Graph, KeepsAModuleAndItsCalls) {
  const auto callee = Make<GlobalVar>(nullptr, "callee");
  const auto call = Make<Call>(PrimType::Get(DataType::Void()), callee);
  const auto module = Make<IRModule>(List<GlobalVar>{callee, Make<GlobalVar>(nullptr, "main")},
                                     List<BaseFunc>{Fill("i", 4), Kernel({}, Make<Evaluate>(call))},
                                     MapOf({{"key", Make<Int>(1)}}));
  const Graph graph = LoadGraph(RoundTrip(module));
  const auto& read = graph.root->To<IRModule>();
  EXPECT_EQ(read.Find("main")->To<PrimFunc>().body->To<Evaluate>().value->To<Call>().op,
            read.globals[0]);
}

TEST(Graph, NamesOperatorsAsTvmRegistersThem) {
  EXPECT_HAS(RoundTrip(dialect::FindIntrinsic("exp")), R"("tirx.exp")");
  EXPECT_HAS(RoundTrip(dialect::FindIntrinsic("ceil")), R"("prim.ceil")");
  EXPECT_HAS(RoundTrip(dialect::FindIntrinsic("ceil"), Version::k23), R"("tir.ceil")");
  EXPECT_HAS(RoundTrip(dialect::FindIntrinsic("call_packed")), R"("tirx.tvm_call_packed")");
  for (const Version version : {dialect::kOldest, dialect::kNewest}) {
    for (const dialect::Intrinsic& row : dialect::Intrinsics()) {
      if (row.versions.Contains(version)) RoundTrip(&row, version);
    }
    for (const std::string_view name : dialect::RelaxOperatorNames(version)) {
      RoundTrip(dialect::FindRelaxOperator(name, version), version);
    }
  }
}

TEST(Graph, WritesPlainAttributesInline) {
  const auto call = [](std::string_view name, const Ref<Map>& fields) {
    const dialect::RelaxOperator* op = dialect::FindRelaxOperator(name, Version::k27);
    return Make<Call>(AnyType::Get(), op, List<Expr>{Make<Var>(AnyType::Get(), "x")},
                      Make<Attrs>(std::string(op->attrs->type_key), fields));
  };
  EXPECT_HAS(RoundTrip(call("nn.softmax", MapOf({{"axis", Make<Int>(-7)}}))), R"({"axis":-7})");
  EXPECT_HAS(
      RoundTrip(call("argmax", MapOf({{"axis", Make<Int>(-7)}, {"keepdims", Make<Bool>()}}))),
      R"({"type":"int","data":-7})");
}

TEST(Graph, SpellsAMetadataTableAsItsVersionDoes) {
  const auto table = MapOf({{"key", Make<Array>(List<Object>{Constant(), StringImm::Of("a\nb")})}});
  const std::string tensor = "P6G0lvBAXt0AAAAAAAAAAAEAAAAAAAAAAQAAAAAIAQACAAAAAAAAAAIAAAAAAAAAAQI=";
  EXPECT_HAS(RoundTrip(table), tensor);
  EXPECT_HAS(RoundTrip(table), "ir.GenericConst");
  EXPECT_HAS(RoundTrip(table, Version::k26), "relax.expr.Constant");
  const std::string old = RoundTrip(table, Version::k23);
  EXPECT_HAS(old, R"({"type":"ir.IntImm","data":{"dtype":"int64","value":2,"span":0}})");
  EXPECT_HAS(old, "relax.TensorStructInfo");
  EXPECT_HAS(old, "tir.StringImm");
}

TEST(Graph, KeepsUnknowns) {
  const auto unknown = Make<UnknownExpr>(PrimType::Get(DataType::Unknown()));
  EXPECT_TRUE(LoadGraph(SaveGraph(*Make<Evaluate>(unknown), Version::k27)).root->partial());
  RoundTrip(Make<OmittedMetadata>(UnknownType::Get(), "ir.GenericConst", 3));
}

}  // namespace
}  // namespace tvmscript::json
