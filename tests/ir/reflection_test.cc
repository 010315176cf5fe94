#include "tvmscript/ir/reflection.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "ir/samples.h"

namespace tvmscript::ir {
namespace {

using namespace samples;

const FieldInfo& FieldNamed(Kind kind, std::string_view name) {
  return *std::ranges::find(FieldsOf(kind), name, &FieldInfo::name);
}

TEST(Reflection, EveryKindIsDescribedOnce) {
  std::set<std::string_view> keys;
  for (size_t i = 0; i <= static_cast<size_t>(Object::kKinds.last); ++i) {
    const auto kind = static_cast<Kind>(i);
    EXPECT_TRUE(keys.insert(TypeKey(kind)).second) << TypeKey(kind);
    std::set<std::string_view> names;
    std::set<size_t> offsets;
    for (const FieldInfo& field : FieldsOf(kind)) {
      EXPECT_TRUE(names.insert(field.name).second && offsets.insert(field.offset).second)
          << KindName(kind) << "." << field.name;
    }
    EXPECT_EQ(Construct(kind, [](Object& /*node*/) {})->kind(), kind);
    if (Expr::kKinds.Contains(kind) && kind != Kind::kOp) {
      EXPECT_TRUE(names.contains("ty")) << KindName(kind);
    }
  }
}

TEST(Reflection, NamesKinds) {
  EXPECT_EQ(KindName(Kind::kFloorDiv), "FloorDiv");
  EXPECT_EQ(TypeKey(Kind::kFloorDiv), "prim.FloorDiv");
}

TEST(Reflection, GivesRoles) {
  EXPECT_EQ(FieldNamed(Kind::kFor, "loop_var").role, FieldRole::kBinder);
  EXPECT_TRUE(FieldNamed(Kind::kVar, "is_size").essential());
  EXPECT_FALSE(FieldNamed(Kind::kVar, "name").essential());
  EXPECT_FALSE(FieldNamed(Kind::kAdd, "ty").essential());
}

TEST(Reflection, ReadsFields) {
  const Ref<PrimFunc> function = Fill("i", 4);
  const FieldInfo& params = FieldNamed(Kind::kPrimFunc, "params");
  ASSERT_EQ(params.ChildCount(*function), 1);
  EXPECT_EQ(FieldNamed(Kind::kVar, "name").Read<std::string>(*params.Child(*function, 0)), "A");
  EXPECT_EQ(FieldNamed(Kind::kFor, "step").Child(*function->body), nullptr);
  EXPECT_TRUE(params.access->kinds.Contains(Kind::kDataflowVar));
  EXPECT_FALSE(params.access->kinds.Contains(Kind::kIntImm));
}

TEST(Reflection, ConstructsANodeFieldByField) {
  const Ref<Object> node = Construct(Kind::kShapeType, [](Object& type) {
    FieldNamed(Kind::kShapeType, "ndim").Write<int64_t>(type) = 2;
    FieldNamed(Kind::kShapeType, "values").SetChild(type, 0, Number(3));
    FieldNamed(Kind::kShapeType, "values").SetChild(type, 1, Make<UnknownExpr>());
  });
  EXPECT_EQ(node->To<ShapeType>().ndim, 2);
  EXPECT_EQ(node->To<ShapeType>().values.size(), 2);
  EXPECT_TRUE(node->partial());
}

}  // namespace
}  // namespace tvmscript::ir
