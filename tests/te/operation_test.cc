#include "te/support.h"

namespace tvmscript::te {
namespace {

TEST(Operation, AnExpressionKeepsItsTensorAlive) {
  const Formula element = At(Input("A", {4}), {1});
  const Tensor sum = Define("B", {4}, [&](const Formula&) { return element + element; });
  ASSERT_EQ(sum.op().input_tensors().size(), 1);
  EXPECT_EQ(sum.op().input_tensors()[0].name(), "A");
}

TEST(Operation, ATensorIsItsOperationAndIndex) {
  const auto pair = [](const List<Expr>& at) { return Exprs({at[0], Formula(at[0]) < 2}); };
  const Operation op = Compute(Exprs({4}), {}, pair, "B");
  EXPECT_EQ(op.output(1), op.output(1));
  EXPECT_NE(op.output(0), op.output(1));
  EXPECT_EQ(op.output(1).op(), op);
  EXPECT_EQ(op.output(1).name(), "B.v1");
  EXPECT_EQ(op.output(1).dtype(), ir::kBool);
  EXPECT_EQ(op.axis()[0]->var->name, "i0");
  EXPECT_EQ(Refusal([&] { return op.output(2); }), "`index` is 2, but `B` has 2 outputs");
  EXPECT_EQ(Refusal([&] { return op.output(-1); }), "`index` is -1, but `B` has 2 outputs");
}

TEST(Operation, LowersAReductionThroughAnAllocatedBuffer) {
  const Tensor a = Input("A", {4, 8});
  const Ref<IterVar> k = Over("k", 0, 8);
  const Tensor b = Define("B", {4}, [&](const Formula& i) { return Sum(At(a, {i, k->var}), {k}); });
  const Tensor c = Define("C", {4}, [&](const Formula& i) { return At(b, {i}) * 2; });
  EXPECT_EQ(Lowered({a, c}), R"(
def main(A: T.Buffer((4, 8), "float32"), C: T.Buffer((4,), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    B = T.sblock_alloc_buffer((4,))
    for i, k in T.grid(4, 8):
        with T.sblock("B"):
            v_i, v_k = T.axis.remap("SR", [i, k])
            T.reads(A[v_i, v_k])
            T.writes(B[v_i])
            with T.init():
                B[v_i] = T.float32(0.0)
            B[v_i] = B[v_i] + A[v_i, v_k]
    for i in range(4):
        with T.sblock("C"):
            v_i = T.axis.spatial(4, i)
            T.reads(B[v_i])
            T.writes(C[v_i])
            C[v_i] = B[v_i] * T.float32(2.0))");
}

TEST(Operation, InitializesOutsideALoopThatMayNotRun) {
  const Tensor a = Input("A", {4});
  const Tensor b = Define("B", {4}, [&](const Formula& i) {
    const Ref<IterVar> k = Over("k", 0, i);
    return Sum(At(a, {k->var}), {k});
  });
  const std::string text = Lowered({a, b});
  EXPECT_LT(text.find("T.init()"), text.find("for k in range(v_i)"));
  EXPECT_NE(text.find("for k in range(v_i)"), std::string::npos);
}

TEST(Operation, RefusesWhatAFunctionCannotHave) {
  const Tensor a = Input("A", {4});
  const Ref<IterVar> k = Over("k", 0, 4);
  const Tensor b = Define("B", {4}, [&](const Formula&) { return At(a, {k->var}); });
  EXPECT_EQ(Refusal([&] { Lowered({b}); }), "`args` lacks the placeholder `A`, which `B` reads");
  EXPECT_EQ(Refusal([&] { Lowered({a, a}); }), "`args` has `A` twice");
  EXPECT_EQ(Refusal([&] {
              Lowered({a, b});
            }),
            "`B` uses `k`, which is neither one of its axes, nor in `args` or their shapes");
}

TEST(Operation, AChainMayBeLongerThanATreeIsHigh) {
  Tensor last = Input("A", {4});
  for (uint32_t i = 0; i < limits::kTreeHeight; ++i)
    last = Define("B", {4}, [&](const Formula& at) { return At(last, {at}); });
  EXPECT_EQ(ScheduleOf(last).stages().size(), limits::kTreeHeight + 1);
}

TEST(Operation, IsFoundFromItsNodeAndNoOther) {
  const Tensor a = Input("A", {4});
  EXPECT_EQ(Operation::Of(*a.op().node()), a.op());
  EXPECT_EQ(a.op().type_key(), "te.PlaceholderOp");
  EXPECT_FALSE(Operation::Of(*a.source()));
}

class Recurrence : public testing::Test {
 protected:
  /// The scan whose row `t` is `element(t, j)`.
  template <class Element>
  Tensor With(Element element) {
    const Tensor first = Define("first", {1, 3}, [&](const Formula&, const Formula& j) {
      return At(x, {0, j});
    });
    return ScanOne(first, Define("next", {5, 3}, element), state);
  }

  Tensor x = Input("X", {5, 3});
  Tensor state = Input("S", {5, 3});
};

TEST_F(Recurrence, ComputesInTheResult) {
  const Tensor sums = With([&](const Formula& t, const Formula& j) {
    return At(state, {t - 1, j}) + At(x, {t, j});
  });
  EXPECT_EQ(Lowered({x, sums}), R"(
def main(X: T.Buffer((5, 3), "float32"), scan: T.Buffer((5, 3), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i, j in T.grid(1, 3):
        with T.sblock("first"):
            v_i, v_j = T.axis.remap("SS", [i, j])
            T.reads(X[0, v_j])
            T.writes(scan[v_i, v_j])
            scan[v_i, v_j] = X[0, v_j]
    for scan_idx in range(1, 5):
        for j in range(3):
            with T.sblock("next"):
                v_i = T.axis.scan((1, 5), scan_idx)
                v_j = T.axis.spatial(3, j)
                T.reads(scan[v_i - 1, v_j], X[v_i, v_j])
                T.writes(scan[v_i, v_j])
                scan[v_i, v_j] = scan[v_i - 1, v_j] + X[v_i, v_j])");
}

TEST_F(Recurrence, RefusesARowThatIsNotThereYet) {
  const auto same_row = [&](const Formula& t, const Formula& j) { return At(state, {t, j}); };
  EXPECT_EQ(Refusal([&] { With(same_row); }),
            "in `update`, `next` reads the state `S` at a row that is not known to lie before `i`");
}

}  // namespace
}  // namespace tvmscript::te
