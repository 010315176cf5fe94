#include "tvmscript/build/regions.h"

#include <gtest/gtest.h>

#include "arith/notation.h"
#include "tvmscript/base/error.h"

namespace tvmscript::build {
namespace {

using arith::notation::Formula;
using arith::notation::Text;
using arith::notation::Variable;
using dialect::Version;
using ir::Expr;
using ir::List;
using ir::Make;
using ir::Ref;
using ir::Stmt;
using ir::Var;

Ref<Var> Buffer(const char* name, List<Expr> shape, Ref<Var> data = nullptr) {
  ir::BufferType type;
  type.dtype = ir::PrimType::Get(ir::kInt32);
  type.shape = std::move(shape);
  type.data = std::move(data);
  return Make<Var>(ir::Finish(std::move(type)), name);
}

Formula Load(const Ref<Var>& buffer, const Formula& index) {
  return Make<ir::TensorLoad>(ir::PrimType::Get(ir::kInt32), buffer, List<Expr>{index});
}

Ref<Stmt> Store(const Ref<Var>& buffer, const Formula& index, const Formula& value) {
  return Make<ir::BufferStore>(buffer, value, List<Expr>{index});
}

Ref<Stmt> Loop(const Formula& var, const Formula& extent, Ref<Stmt> body) {
  return Make<ir::For>(&var.var(), Formula(0), extent, ir::For::LoopKind::kSerial, std::move(body));
}

Ref<Stmt> Sequence(List<Stmt> statements) { return Make<ir::SeqStmt>(std::move(statements)); }
Ref<ir::Range> Slice(const Formula& min, const Formula& extent) {
  return Make<ir::Range>(min, extent);
}

Ref<Stmt> AccessPointer(const Ref<Var>& storage, int mask) {
  static const ir::Op kOp{
      {ir::Object::Immortal(ir::Kind::kOp), nullptr}, ir::Op::Family::kTir, "tvm_access_ptr"};
  const List<Expr> args{Formula(0), storage, Formula(0), Formula(1), Formula(mask)};
  return Make<ir::Evaluate>(Make<ir::Call>(ir::PrimType::Get(ir::DataType::Handle()), &kOp, args));
}

/// Each axis reads `min; extent`.
std::string Describe(const List<ir::TensorRegion>& regions) {
  std::string text;
  for (const auto& region : regions) {
    text += region->source->name;
    for (const auto& axis : region->region) {
      text += "[" + Text(*axis->min) + "; " + Text(*axis->extent) + "]";
    }
    text += " ";
  }
  return text;
}

class Regions : public testing::Test {
 protected:
  std::string Infer(Ref<Stmt> body, Version version = Version::k27) {
    block.body = std::move(body);
    const auto outside = [&](const Var& storage) -> const Var* {
      for (const Var* buffer : visible) {
        if (StorageOf(*buffer) == &storage) return buffer;
      }
      return nullptr;
    };
    const AccessRegions regions = InferRegions(block, outside, version);
    return Describe(regions.reads) + "-> " + Describe(regions.writes);
  }

  const Ref<Var> a = Buffer("A", {Formula(64)});
  const Ref<Var> b = Buffer("B", {Formula(64)});
  const Formula v = Variable("v");
  const Formula i = Variable("i");
  std::vector<const Var*> visible{a.get(), b.get()};
  ir::SBlock block;
};

TEST_F(Regions, JoinAccessesInTheOrderOfTheFirst) {
  EXPECT_EQ(Infer(Store(a, v, Load(b, v + 2) + Load(a, v) + Load(b, v - 1))),
            "B[v - 1; 4] A[v; 1] -> A[v; 1] ");
}

TEST_F(Regions, CoverLoopsAndFallBackToTheWholeAxis) {
  EXPECT_EQ(Infer(Loop(i, 4, Store(b, v * 4 + i, Load(a, Load(b, i))))),
            "A[0; 64] B[0; 4] -> B[v * 4; 4] ");
}

TEST_F(Regions, FollowConditions) {
  const auto branch = Make<ir::IfThenElse>(i < 3, Store(a, i, 0), Store(b, i, 0));
  EXPECT_EQ(Infer(Loop(i, 8, branch)), "-> A[0; 3] B[3; 5] ");
  const Formula padded = arith::IfThenElse(1 <= i && i < 7, Load(a, i - 1), Formula(0));
  EXPECT_EQ(Infer(Loop(i, 8, Store(b, i, padded))), "A[0; 6] -> B[0; 8] ");
}

TEST_F(Regions, LookThroughBindings) {
  const Formula j = Variable("j");
  EXPECT_EQ(Infer(Sequence({Make<ir::Bind>(&i.var(), v + 1), Make<ir::Bind>(&j.var(), i * 2),
                            Store(a, j, 0)})),
            "-> A[(v + 1) * 2; 1] ");
}

TEST_F(Regions, LeaveOutAReductionsResultAndTheBlocksOwnBuffers) {
  const Ref<Var> local = Buffer("L", {Formula(1)});
  visible.push_back(local.get());
  block.alloc_buffers = {local};
  block.init = Store(b, v, 0);
  EXPECT_EQ(Infer(Store(b, v, Load(b, v) + Load(local, 0) + Load(a, i))), "A[i; 1] -> B[v; 1] ");
}

TEST_F(Regions, NameTheSourceOfAMatchedBuffer) {
  const Ref<Var> matrix = Buffer("M", {Formula(8), Formula(8)});
  const Ref<Var> row = Buffer("row", {Formula(4)});
  visible.push_back(matrix.get());
  block.match_buffers = {Make<ir::MatchBufferRegion>(
      row, Make<ir::TensorRegion>(matrix, List<ir::Range>{Slice(v, 1), Slice(4, 4)}))};
  EXPECT_EQ(Infer(Loop(i, 2, Store(row, i + 1, 0))), "-> M[v; 1][5; 2] ");
}

TEST_F(Regions, TrustWhatAnInnerBlockDeclares) {
  const Formula w = Variable("w");
  ir::SBlock inner;
  inner.iter_vars = {Make<ir::IterVar>(Slice(0, 16), &w.var())};
  inner.writes = {Make<ir::TensorRegion>(a, List<ir::Range>{Slice(w * 2, 2)})};
  inner.body = Store(b, 0, 0);
  const auto realize = Make<ir::SBlockRealize>(List<Expr>{v + i}, ir::IntImm::Get(ir::kBool, 1),
                                               ir::Finish(std::move(inner)));
  EXPECT_EQ(Infer(Loop(i, 3, realize)), "-> A[v * 2; 6] ");
}

TEST_F(Regions, FollowAPointerOnlyIfItsUseIsStated) {
  EXPECT_EQ(Infer(Sequence({AccessPointer(a, 1), AccessPointer(b, 2)})), "A[0; 64] -> B[0; 64] ");
  EXPECT_THROW(Infer(AccessPointer(a, 3)), Error);
  EXPECT_THROW(Infer(Make<ir::Evaluate>(a)), Error);
}

TEST_F(Regions, FindOldAliasesByTheirDataVariable) {
  const auto data = Make<Var>(Make<ir::PointerType>(ir::PrimType::Get(ir::kInt32)), "data");
  const Ref<Var> outer = Buffer("outer", {Formula(8)}, data);
  visible.push_back(outer.get());
  const Ref<Stmt> store = Store(Buffer("alias", {Formula(4)}, data), v, 0);
  EXPECT_EQ(Infer(Sequence({store, AccessPointer(data, 1)}), Version::k23),
            "outer[0; 8] -> alias[v; 1] ");
}

}  // namespace
}  // namespace tvmscript::build
