#include <algorithm>
#include <map>
#include <random>

#include "te/support.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::te {
namespace {

/// `B[i, j]`, the sum of `A[i, j, k]` for `k` from 1 to 4.
class RowSums : public testing::Test {
 protected:
  Tensor a = Input("A", {5, 3, 4});
  Ref<IterVar> k = Over("k", 1, 4);
  Tensor b = Define("B", {5, 3}, [this](const Formula& row, const Formula& column) {
    return Sum(At(a, {row, column, k->var}), {k});
  });
  Ref<IterVar> i = b.op().axis()[0];
  Ref<IterVar> j = b.op().axis()[1];
};

using Counters = std::map<const ir::Var*, int64_t>;
using Point = std::vector<int64_t>;

int64_t ValueAt(const Expr& expr, const Counters& counters) {
  const auto value = [&](const ir::Var& var) { return arith::Literal(counters.at(&var)); };
  return arith::Simplify(*ir::Substitute(expr, value))->To<ir::IntImm>().value;
}

/// Runs the loops from `depth` on, and adds the values of `axes` in each iteration that counts.
void Enumerate(const Stage& stage, const List<IterVar>& axes, size_t depth, Counters& counters,
               std::vector<Point>& points) {
  if (depth == stage.loops().size()) {
    for (const Ref<Expr>& guard : stage.guards()) {
      if (ValueAt(*guard, counters) == 0) return;
    }
    Point& point = points.emplace_back();
    for (const Ref<IterVar>& axis : axes) point.push_back(ValueAt(*stage.ValueOf(*axis), counters));
    return;
  }
  const IterVar& axis = *stage.loops()[depth].axis;
  for (int64_t step = 0; step < ValueAt(*axis.dom->extent, {}); ++step) {
    counters[axis.var.get()] = ValueAt(*axis.dom->min, {}) + step;
    Enumerate(stage, axes, depth + 1, counters, points);
  }
}

void ChangeAtRandom(Stage& stage, std::mt19937& random) {
  const size_t count = stage.loops().size();
  const size_t index = random() % count;
  const Ref<IterVar> axis = stage.loops()[index].axis;
  const Ref<IterVar> next = stage.loops()[(index + 1) % count].axis;
  const auto choice = random() % 4;
  if (choice == 0) {
    stage.Split(*axis, 1 + random() % 4);
  } else if (choice == 1) {
    stage.SplitInto(*axis, 1 + random() % 4);
  } else if (choice == 2 && index + 1 < count && axis->iter_type == next->iter_type) {
    stage.Fuse({axis, next});
  } else if (axis != next) {
    stage.Reorder({next, axis});
  }
}

TEST_F(RowSums, EveryScheduleVisitsEachPointOnceAndStartsEachSumAtItsFirst) {
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    Stage stage(b.op(), false);
    for (int change = 0; change < 5; ++change) ChangeAtRandom(stage, random);
    Counters counters;
    std::vector<Point> points;
    Enumerate(stage, {i, j, k}, 0, counters, points);
    std::map<Point, Point> terms;
    for (const Point& point : points) terms[{point[0], point[1]}].push_back(point[2]);
    ASSERT_EQ(terms.size(), 15) << round;
    ASSERT_EQ(terms.begin()->first, (Point{0, 0})) << round;
    for (auto& [element, order] : terms) {
      ASSERT_TRUE(element[0] < 5 && element[1] < 3 && order[0] == 1) << round;
      std::ranges::sort(order);
      ASSERT_EQ(order, (Point{1, 2, 3})) << round;
    }
  }
}

TEST_F(RowSums, LowersItsLoops) {
  Schedule schedule = ScheduleOf(b);
  Stage& stage = schedule[b.op()];
  const auto [outer, inner] = stage.Split(*stage.Fuse({i, j}), 4);
  stage.Reorder({k, inner});
  stage.Bind(*outer, *ThreadAxis("blockIdx.x"));
  stage.Unroll(*k);
  stage.Vectorize(*inner);
  EXPECT_EQ(Text(schedule.Lower(std::vector<Argument>{a, b}, "sums")), R"(
def sums(A: T.Buffer((5, 3, 4), "float32"), B: T.Buffer((5, 3), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i_j_fused_outer in T.thread_binding(4, thread="blockIdx.x"):
        for k in T.unroll(1, 4):
            for i_j_fused_inner in T.vectorized(4):
                with T.sblock("B"):
                    v_i = T.axis.spatial(5, (i_j_fused_outer * 4 + i_j_fused_inner) // 3)
                    v_j = T.axis.spatial(3, (i_j_fused_outer * 4 + i_j_fused_inner) % 3)
                    v_k = T.axis.reduce((1, 4), k)
                    T.where(i_j_fused_outer * 4 + i_j_fused_inner < 15)
                    T.reads(A[v_i, v_j, v_k])
                    T.writes(B[v_i, v_j])
                    with T.init():
                        B[v_i, v_j] = T.float32(0.0)
                    B[v_i, v_j] = B[v_i, v_j] + A[v_i, v_j, v_k])");
}

TEST_F(RowSums, MisuseLeavesTheStageAsItWas) {
  Stage stage(b.op(), false);
  EXPECT_EQ(Refusal([&] { stage.Split(*i, 0); }), "`factor` must be from 1 to 2147483647, not 0");
  EXPECT_EQ(Refusal([&] {
              stage.Fuse({j, i});
            }),
            "`axes` has `i`, which is not directly inside `j`");
  EXPECT_EQ(Refusal([&] {
              stage.Fuse({i, j, k});
            }),
            "`axes` has `i` and `k`, of which only one is reduced");
  EXPECT_EQ(Refusal([&] { stage.Reorder({j, i, j}); }), "`axes` has `j` twice");
  EXPECT_EQ(Refusal([&] { stage.Parallel(*k); }),
            "`axis` has `k`, an axis of a reduction, whose iterations cannot run at once");
  List<IterVar> axes;
  for (const Stage::Loop& loop : stage.loops()) axes.push_back(loop.axis);
  EXPECT_EQ(axes, (List<IterVar>{i, j, k}));
}

TEST(Stage, RefusesACounterThatWouldOverflow) {
  const auto first = [](const Formula& i, const Formula&) { return i; };
  const Operation op = Define("B", {2147483647, 2}, first).op();
  Stage stage(op, false);
  EXPECT_EQ(Refusal([&] { stage.Fuse(op.axis()); }),
            "`axes` makes more iterations than an `int32` can count");
  EXPECT_EQ(Refusal([&] { stage.Split(*op.axis()[0], 2); }),
            "`factor` makes more iterations than an `int32` can count");
}

}  // namespace
}  // namespace tvmscript::te
