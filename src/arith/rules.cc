// The identities that the rewriter applies. The first rule that fits wins, so their order decides
// which of several equal forms is printed.
//
//   pattern -> result if condition;      `=>` in place of `->` rewrites the result in turn
//
//   x y z u v w     any expression; a letter that is repeated stands for equal ones
//   a b c           an integer constant
//   // %  and  / rem   division that rounds down, and towards zero
//   ~+  ~min        the operands may stand in either order
//   {one|other}     two rules: one with every first choice, one with every second
//   low(x) high(x)  constant bounds;  period(x) phase(x)  the residue class
//   repeatable(x)   computing `x` has no effect
//
// In a condition, `x >= k`, `x < k` and `x == k` on an expression mean that it can be proven.
// Operators stand between spaces.

#include "arith/rule.h"

namespace tvmscript::arith {
namespace {

using ir::Kind;

constexpr std::string_view kSums = R"(
  # Terms that cancel
  (x - y) ~+ y -> x;
  (x - y) + (y - z) -> x - z;
  (x - y) + (z - x) -> z - y;
  {min|max}(x, y - z) + z -> {min|max}(x + z, y);
  {min|max}(x - z, y) + z -> {min|max}(x, y + z);
  ~{min|max}(x, y + z * a) + z * b -> {min|max}(x + z * b, y) if a + b == 0;
  {max|min}(x, y) + ~{min|max}(x, y) -> x + y;
  {min|max}(x, y + a) + b -> {min|max}(x + b, y) if a + b == 0;
  {min|max}(x + a, y) + b -> {min|max}(x, y + b) if a + b == 0;

  # Terms that merge
  x + a + b -> x + (a + b);
  x + x -> x * 2;
  x ~* y ~+ x -> (y + 1) * x;
  x ~* y + x ~* z -> (y + z) * x;
  x / a * a + x rem a -> x;
  (x // y) ~* y ~+ x % y -> x;
  (x % b + a) // b + x // b -> (x + a) // b if b > 0;
  x // 2 + x % 2 => (x + 1) // 2;
  (x + a) % 2 ~+ x % 2 -> 1 if a % 2 == 1;

  # Extrema go first, then multiples, then remainders, then the constant
  x ~+ (a - y) => x - y + a;
  x + a + y => x + y + a;
  x + (a ~+ y) => x + y + a;
  x + {max|min}(y, z) => {max|min}(y, z) + x;
  y {rem|%} a + x * a => x * a + y {rem|%} a;
)";

constexpr std::string_view kDifferences = R"(
  # Terms that cancel
  (x ~+ y) - y -> x;
  x - (y ~+ x) -> 0 - y;
  {min|max}(x, y) - y -> {min|max}(x - y, 0);
  x - {max|min}(y, x) -> {min|max}(x - y, 0);
  x - {max|min}(x, y) -> {min|max}(0, x - y);
  {min|max}(y, x) - y -> {min|max}(0, x - y);
  x - x -> 0;
  x ~* y - x -> (y - 1) * x;
  x - y ~* x -> (1 - y) * x;
  x ~* y - x ~* z -> (y - z) * x;
  x + a - b -> x + (a - b);
  (a - x) - (b - y) -> y - x + (a - b);
  (x ~+ y) - (x ~+ z) -> y - z;
  {min|max}(x ~+ y, z) - x -> {min|max}(y, z - x);
  {min|max}(z, x ~+ y) - x -> {min|max}(z - x, y);
  x - {min|max}(x ~+ y, z) -> {max|min}(0 - y, x - z);
  x - {min|max}(z, x ~+ y) -> {max|min}(x - z, 0 - y);
  {min|max}(x, y) - {min|max}(y, x) -> 0;
  {min|max}(x, y) - ~{min|max}(u, v) -> x - u if (x - u) - (y - v) == 0;

  # A value less its rounded self is a remainder
  x - x {/|//} a * a -> x {rem|%} a if a != 0;
  x {/|//} a * a - x -> 0 - x {rem|%} a if a != 0;
  x - (x + y) {/|//} a * a -> (x + y) {rem|%} a - y if a != 0;
  (x + y) {/|//} a * a - x -> y - (x + y) {rem|%} a if a != 0;
  x - (x - y) {/|//} a * a -> (x - y) {rem|%} a + y if a != 0;
  (x - y) {/|//} a * a - x -> 0 - (x - y) {rem|%} a - y if a != 0;
  x * b - x {/|//} a * c -> x {rem|%} a * b if a != 0 and c == a * b;
  x {/|//} a * c - x * b -> 0 - x {rem|%} a * b if a != 0 and c == a * b;
  x * b - (x + y) {/|//} a * c -> ((x + y) {rem|%} a - y) * b if a != 0 and c == a * b;
  (x + y) {/|//} a * c - x * b -> (y - (x + y) {rem|%} a) * b if a != 0 and c == a * b;
  x * b - (x - y) {/|//} a * c -> ((x - y) {rem|%} a + y) * b if a != 0 and c == a * b;
  (x - y) {/|//} a * c - x * b -> (0 - (x - y) {rem|%} a - y) * b if a != 0 and c == a * b;

  # Quotients of neighbours
  (x + a) // 2 - (x + b) // 2 => x % 2 * (a % 2 - b % 2) + (a // 2 - b // 2);
  x // 2 - (x + b) // 2 => x % 2 * (0 - b % 2) - b // 2;
  (x + a) // 2 - x // 2 => x % 2 * (a % 2) + a // 2;
  (x + 1) // 2 - x % 2 => x // 2;
  (x + a) {/|//} c - (x + b) {/|//} c -> ((x + b % c) {rem|%} c + (a - b)) {/|//} c
      if c > 0 {and a >= b and x >= 0 - b and x >= 0 - b % c|};
  (x + a) {/|//} c - x {/|//} c -> (x {rem|%} c + a) {/|//} c if c > 0 {and a >= 0 and x >= 0|};

  # Constants are added, and go last
  x - a -> x + (0 - a);
  x + a - y => x - y + a;
  x - (y + a) => x - y + (0 - a);
  x - (y - z) => x + z - y;
  x - y * a => x + y * (0 - a);
)";

constexpr std::string_view kProducts = R"(
  (x + a) * b -> x * b + a * b;
  x * a * b -> x * (a * b);
  min(x, y) ~* max(x, y) -> x * y;
  (x - x % b) // a * a -> x - x % b if a + b == 0;
  x * (a * y) => x * y * a;
  a * x => x * a;
  (x - y) * a => (y - x) * (0 - a) if a < 0;
)";

constexpr std::string_view kFloorDivisions = R"(
  x // a // b -> x // (a * b) if a > 0 and b > 0;
  (x // a + b) // c -> (x + a * b) // (a * c) if a > 0 and c > 0;
  x // x -> 1;
  (x ~* a) // x -> a;
  (x % 2 + 1) // 2 -> x % 2;

  # Multiples of a constant divisor come out
  {min|max}(x * a, y) // b -> {min|max}(x * (a // b), y // b) if b > 0 and a % b == 0;
  {min|max}(y, x * a) // b -> {min|max}(y // b, x * (a // b)) if b > 0 and a % b == 0;
  (x * a + y + z) // b -> x * (a // b) + (y + z) // b if b > 0 and a % b == 0;
  (x * a + y + z) // b -> x // (b // a) if a > 0 and b > 0 and b % a == 0 and (y + z) // a == 0;
  (x * a {- y + z|+ z - y}) // b -> x * (a // b) + (z - y) // b if b > 0 and a % b == 0;
  (y + x * a + z) // b -> x * (a // b) + (y + z) // b if b > 0 and a % b == 0;
  (x + a) // b -> x // b + a // b if b > 0 and a % b == 0;
  (x + a) // b -> a // b if a > 0 and b > 0 and x >= 0 - a % b and x < b - a % b;

  # So do those of a symbolic one
  x * a // (x * b) -> a // b if b > 0;
  (x ~+ y) // x -> y // x + 1 if x >= 0;
  (x ~+ y + z) // x -> (y + z) // x + 1 if x >= 0;
  (y + (z ~+ x)) // x -> (y + z) // x + 1 if x >= 0;
  x ~* y // y -> x if y >= 0;
  (x ~* z + y) // z -> x + y // z if z >= 0;
  (y + x ~* z) // z -> y // z + x if z >= 0;
  (x * z * a + y) // (z * a) -> x + y // (z * a) if z * a >= 0;
  (x - x % a) // a -> x // a if a != 0;

  # Remainders
  x * a % b -> x * (a % b) % b if b != 0;
  (x * a + y) % b -> x % (b // a) * a + y if a > 0 and b > 0 and b % a == 0 and y // a == 0;
  (x * a + y) % b -> y % b if b > 0 and a % b == 0;
  (x + a) % b -> (x + a % b) % b if b > 0 and (a >= b or a < 0);
  (x + y * a) % b -> x % b if b > 0 and a % b == 0;
  x * a % (x * b) -> x * (a % b) if b != 0;
  x ~* y % y -> 0;
  (x ~+ z % y) % y -> 0 if (x + z) % y == 0;
  (x ~- x % z) % y -> 0 if y - z == 0 or y + z == 0;
  (x * z * a + y) % (z * a) -> y % (z * a) if z * a >= 0;
  x % a -> phase(x) % a if a > 0 and period(x) % a == 0;
  x % a -> x if a > 0 and low(x) >= 0 and high(x) < a;
)";

constexpr std::string_view kTruncatingDivisions = R"(
  x / a / b -> x / (a * b) if a > 0 and b > 0;
  (x / a + b) / c -> (x + a * b) / (a * c) if a > 0 and b >= 0 and c > 0 and x >= 0;
  x * a / b -> {x * (a / b)|x / (b / a)} if a > 0 and b > 0 and {a % b|b % a} == 0;
  x / x -> 1;
  (x ~* a) / x -> a;

  # Multiples of the divisor come out, where nothing is negative
  ({x * a + y|y + x * a}) / b -> {x * (a / b) + y / b|y / b + x * (a / b)}
      if a >= 0 and b > 0 and a % b == 0 and x >= 0 and y >= 0;
  {min|max}(x * a, y) / b -> {min|max}(x * (a / b), y / b)
      if a >= 0 and b > 0 and a % b == 0 and x >= 0 and y >= 0;
  {min|max}(y, x * a) / b -> {min|max}(y / b, x * (a / b))
      if a >= 0 and b > 0 and a % b == 0 and x >= 0 and y >= 0;
  (x * a ~+ y + z) / b -> x * (a / b) + (y + z) / b
      if a >= 0 and b > 0 and a % b == 0 and x >= 0 and y + z >= 0;
  (x * a {- y + z|+ z - y}) / b -> x * (a / b) + (z - y) / b
      if a >= 0 and b > 0 and a % b == 0 and x >= 0 and z - y >= 0;
  (x + a) / b -> x / b + a / b if a > 0 and b > 0 and a % b == 0 and x >= 0;
  (x ~+ y) / x -> y / x + 1 if x >= 0 and y >= 0;
  ({x ~+ y + z|y + (z ~+ x)}) / x -> (y + z) / x + 1 if x >= 0 and y + z >= 0;
  x ~* y / y -> x if x >= 0 and y >= 0;
  ({x ~* z + y|y + x ~* z}) / z -> {x + y / z|y / z + x} if x >= 0 and y >= 0 and z >= 0;

  # Remainders
  x * a rem b -> 0 if b != 0 and a % b == 0;
  (x * a ~+ y) rem b -> y rem b if b > 0 and a % b == 0 and x * a >= 0 and y >= 0;
  (x + a) rem b -> x rem b if b > 0 and a >= 0 and a % b == 0 and x >= 0;
  x rem a => x rem (0 - a) if a < 0;
  x rem a -> phase(x) rem a if a > 0 and period(x) % a == 0 and x >= 0;
)";

constexpr std::string_view kExtrema = R"(
  # One operand always wins
  {min|max}(x, x) -> x;
  ~{min|max}(x, y) -> x if {high(x) <= low(y)|low(x) >= high(y)};
  {min|max}(x + a, x + b) -> x + {min|max}(a, b);
  ~{min|max}(x + a, x) -> x + {min|max}(a, 0);
  {min|max}(a - x, b - x) -> {min|max}(a, b) - x;
  ~min((x + a) {/|//} b * b, x) -> x if b > 0 and a + 1 == b;
  ~max((x + a) {/|//} b * b, x) -> (x + a) {/|//} b * b if b > 0 and a + 1 == b;
  ~min((x + a) {/|//} b * b, max(x, b)) -> max(x, b) if b > 0 and a + 1 == b and x >= 1;
  ~{min|max}(x, x // b * b) -> {x // b * b|x} if b > 0;

  # An operand that is there already
  {min|max}({max|min}(x, y), ~{min|max}(x, y)) -> {min|max}(x, y);
  {min|max}({min|max}(x, y), ~{max|min}(x, y)) -> {min|max}(x, y);
  ~{min|max}({min|max}(x, y), x) -> {min|max}(x, y);
  ~{min|max}({min|max}(x, y), y) -> {min|max}(x, y);
  ~{min|max}(~{max|min}(x, y), x) -> x;
  {min|max}({min|max}({min|max}(x, y), z), y) -> {min|max}({min|max}(x, y), z);
  {min|max}({min|max}({min|max}({min|max}(x, y), z), u), y)
      -> {min|max}({min|max}({min|max}(x, y), z), u);
  {min|max}({min|max}({min|max}({min|max}({min|max}(x, y), z), u), v), y)
      -> {min|max}({min|max}({min|max}({min|max}(x, y), z), u), v);

  # What both operands share comes out
  {min|max}(~{max|min}(x, y), ~{max|min}(x, z)) -> {max|min}({min|max}(y, z), x);
  {min|max}(~{min|max}(x, y), ~{min|max}(x, z)) -> {min|max}({min|max}(y, z), x);
  {min|max}(y + x, z ~+ x) -> {min|max}(y, z) + x;
  {min|max}(x + y, x ~+ z) -> {min|max}(y, z) + x;
  {min|max}(y - x, z - x) -> {min|max}(y, z) - x;
  {min|max}(x - y, x - z) -> x - {max|min}(y, z);
  {min|max}({min|max}(x, a), b) -> {min|max}(x, {min|max}(a, b));
  {min|max}(x / a, y / a) -> {min|max}(x, y) / a if a > 0;
  {min|max}(x / a, y / a) -> {max|min}(x, y) / a;
  {min|max}(x // a, y // a) -> {min|max}(x, y) // a if a > 0;
  {min|max}(x // a, y // a) -> {max|min}(x, y) // a;
  {min|max}(x * a, y * a) -> {min|max}(x, y) * a if a > 0;
  {min|max}(x * a, y * a) -> {max|min}(x, y) * a;
  {min|max}(x * a, b) -> {min|max}(x, b // a) * a if a > 0 and b % a == 0;
  {min|max}(x * a, b) -> {max|min}(x, b // a) * a if a < 0 and b % a == 0;

  # The constant goes last
  {min|max}({min|max}(x, a), y) => {min|max}({min|max}(x, y), a);
  {min|max}(a - x, b) => a - {max|min}(x, a - b) if b != 0;
)";

constexpr std::string_view kComparisons = R"(
  a == x -> x == a;
  x {-|+} a == b -> x == b {+|-} a;
  a - x == b -> x == a - b;
  x * y == 0 => x == 0 or y == 0;
  x == x -> true;

  # What both sides share
  x + y < x ~+ z -> y < z;
  y + x < x ~+ z -> y < z;
  y - x < z - x -> y < z;
  x - y < x - z -> z < y;
  x < x ~+ z -> 0 < z;
  x < x - z -> z < 0;
  x * a < y * a -> {x < y|y < x} if a {>|<} 0;

  # A constant factor or divisor moves across
  x * b < a -> x < (a - 1) // b + 1 if b > 0;
  x * b < a -> a // b < x if b < 0;
  a < x * b -> a // b < x if b > 0;
  a < x * b -> x < (a + 1) // b + 1 if b < 0;
  x / a < b -> x < {a * b|a * (b - 1) + 1} if a > 0 and b {>|<=} 0;
  a < x / b -> {(a + 1) * b - 1|a * b} < x if b > 0 and a {>=|<} 0;
  x // a < b -> x < a * b if a > 0;
  a < x // b -> (a + 1) * b - 1 < x if b > 0;

  # A value against its rounded self
  x {/|//} a * a < x -> 0 < x {rem|%} a if a > 0;
  x {/|//} a * a < x + y -> 0 < x {rem|%} a + y if a > 0;
  x {/|//} a * a < x - y -> y < x {rem|%} a if a > 0;
  (x + b) {/|//} a * a < x -> b < (x + b) {rem|%} a if a > 0;
  (x + b) {/|//} a * a < x + y -> b < (x + b) {rem|%} a + y if a > 0;
  (x + b) {/|//} a * a < x - y -> y < (x + b) {rem|%} a + (0 - b) if a > 0;

  # Extrema become logic, and constants meet
  {min|max}(x, y) < z => x < z {or|and} y < z;
  z < {min|max}(x, y) => z < x {and|or} z < y;
  {a < x + b|a - x < b} => a - b < x;
  {a < b - x|x + a < b} => x < b - a;
  a < x - b => a + b < x;
  x - b < a => x < a + b;
  x < a - y => x + y < a;
  a - y < x => a < x + y;
  x < a + y => x - y < a;
  a + y < x => a < x - y;
)";

constexpr std::string_view kAnyType = R"(
  x - x -> 0 if repeatable(x);
  (x ~+ y) - y -> x if repeatable(y);
  x - (y ~+ x) -> 0 - y if repeatable(x);
  x == x -> true if repeatable(x);

  select(x, y, y) -> y;
  select(x, y, z) {+|-} select(x, u, v) -> select(x, y {+|-} u, z {+|-} v);
  select(x, y, z) - z -> select(x, y - z, 0);
  select(x, y, z) - y -> select(x, 0, z - y);
  {min|max}(select(x, y, z), select(x, u, v)) -> select(x, {min|max}(y, u), {min|max}(z, v));

  not not x -> x;
  not x {<=|<} y -> y {<|<=} x;
  not x {>=|>} y -> x {<|<=} y;
  not x {==|!=} y -> x {!=|==} y;
  not (x {or|and} y) => not x {and|or} not y;
)";

constexpr std::string_view kLogic = R"(
  # Opposites
  x == y ~{and|or} x != y -> {false|true};
  x {and|or} not x -> {false|true};
  x <= y ~{and|or} y < x -> {false|true};
  x < y or y < x -> x != y;
  x < a ~{and|or} b < x -> {false if b + 1 >= a|true if b < a};
  x < a ~{and|or} b <= x -> {false if b >= a|true if b <= a};
  x <= a ~{and|or} b < x -> {false if b >= a|true if b <= a};
  x <= a ~{and|or} b <= x -> {false if b > a|true if b <= a + 1};

  # One operand settles the other
  x == a and x == b -> x == a and a == b;
  x != a or x != b -> x != a or a != b;
  x == a ~and x != b -> x == a and a != b;
  x != a ~or x == b -> x != a or a == b;
  x < y ~or x ~== y => x <= y;

  # Quotient and remainder together
  x // b == a ~and x % b == c => x == a * b + c if c >= 0 and c < b;
  0 <= x - y * a ~and x - y * a < a => y == x // a if a > 0;
  0 <= x + y * b ~and x + y * b < a => y == x // a if a > 0 and a + b == 0;
  x < a and x % b < c => x < a - b + c and x % b < c if b > c and a % b == 0;
  x < a and x % b < c => x < a - a % b + c and x % b < c if b > 0 and a % b > c;
  x <= a and x % b < c => x < a + 1 - b + c and x % b < c if b > c and (a + 1) % b == 0;
  x <= a and x % b < c => x < a + 1 - a % b + c and x % b < c if b > 0 and (a + 1) % b > c;
  x // b == a ~and x % b {<|<=} c => a * b <= x and x {<|<=} a * b + c if c >= 0 and c < b;
  x // b == a ~and c {<=|<} x % b => a * b + c {<=|<} x and x < (a + 1) * b if c >= 0 and b > 0;

  x {and|or} (y {and|or} z) => x {and|or} y {and|or} z;
)";

template <const std::string_view& kText>
const RuleBook& Book() {
  static const RuleBook kBook(kText);
  return kBook;
}

}  // namespace

const RuleBook& IndexRules(Kind op) {
  if (op == Kind::kAdd) return Book<kSums>();
  if (op == Kind::kSub) return Book<kDifferences>();
  if (op == Kind::kMul) return Book<kProducts>();
  if (op == Kind::kDiv || op == Kind::kMod) return Book<kTruncatingDivisions>();
  if (op == Kind::kFloorDiv || op == Kind::kFloorMod) return Book<kFloorDivisions>();
  return op == Kind::kMin || op == Kind::kMax ? Book<kExtrema>() : Book<kComparisons>();
}

const RuleBook& GeneralRules(Kind op) {
  return op == Kind::kAnd || op == Kind::kOr ? Book<kLogic>() : Book<kAnyType>();
}

}  // namespace tvmscript::arith
