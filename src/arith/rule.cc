// Reads the notation of rewrite rules.

#include "arith/rule.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "tvmscript/ir/expr.h"

namespace tvmscript::arith {
namespace {

using ir::Kind;
using Role = Piece::Role;

constexpr std::string_view kSlotNames = "abcxyzuvw";
constexpr size_t kConstantSlots = 3;
static_assert(kSlotNames.size() == Rule::kSlots);

struct Infix {
  std::string_view text;
  Kind op;
  int precedence;
};

constexpr int kNotPrecedence = 3;
constexpr std::array<Infix, 15> kInfixes{{
    {"+", Kind::kAdd, 5},
    {"-", Kind::kSub, 5},
    {"*", Kind::kMul, 6},
    {"//", Kind::kFloorDiv, 6},
    {"%", Kind::kFloorMod, 6},
    {"/", Kind::kDiv, 6},
    {"rem", Kind::kMod, 6},
    {"==", Kind::kEQ, 4},
    {"!=", Kind::kNE, 4},
    {"<", Kind::kLT, 4},
    {"<=", Kind::kLE, 4},
    {">", Kind::kGT, 4},
    {">=", Kind::kGE, 4},
    {"and", Kind::kAnd, 2},
    {"or", Kind::kOr, 1},
}};

struct Function {
  std::string_view name;
  Role role;
  Kind op = Kind::kAdd;
};

constexpr std::array<Function, 8> kFunctions{{
    {"min", Role::kOperator, Kind::kMin},
    {"max", Role::kOperator, Kind::kMax},
    {"select", Role::kOperator, Kind::kSelect},
    {"low", Role::kLow},
    {"high", Role::kHigh},
    {"period", Role::kPeriod},
    {"phase", Role::kPhase},
    {"repeatable", Role::kRepeatable},
}};

/// Reads one rule. The k-th `~` exchanges its operands if bit k of `exchanges` is set.
class Reader {
 public:
  Reader(std::string_view text, unsigned exchanges, std::vector<Piece>& pieces)
      : text_(text), rest_(text), exchanges_(exchanges), pieces_(pieces) {
    Advance();
  }

  Rule Read() {
    Rule rule{.kinds = {ir::Expr::kKinds, ir::Expr::kKinds}, .pattern = Expression(1)};
    rule.again = Accept("=>");
    if (!rule.again) Expect("->");
    rule.result = Expression(1);
    if (Accept("if")) rule.condition = Expression(1);
    Expect("");
    return rule;
  }

 private:
  void Advance() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \n"), rest_.size()));
    marked_ = rest_.starts_with('~');
    if (marked_) rest_.remove_prefix(1);
    const auto ends_word = [](char c) { return c <= ' ' || c == '(' || c == ')' || c == ','; };
    const auto length = std::ranges::find_if(rest_, ends_word) - rest_.begin();
    token_ = rest_.substr(0, std::max<size_t>(length, 1));
    rest_.remove_prefix(token_.size());
  }

  bool Accept(std::string_view token) {
    if (token_ != token) return false;
    Advance();
    return true;
  }

  void Expect(std::string_view token) {
    if (!Accept(token)) throw std::logic_error("malformed rewrite rule: " + std::string(text_));
  }

  /// Passes an operator, and says whether its operands are exchanged.
  bool TakeOperator() {
    const bool exchanged = marked_ && (exchanges_ & 1U) != 0;
    if (marked_) exchanges_ >>= 1;
    Advance();
    return exchanged;
  }

  uint16_t Add(Piece piece, bool exchanged = false) {
    if (exchanged) std::swap(piece.operands[0], piece.operands[1]);
    piece.symbolic = piece.role == Role::kAny;
    for (size_t i = 0; piece.role == Role::kOperator && i < piece.arity; ++i) {
      piece.symbolic |= pieces_[piece.operands[i]].symbolic;
    }
    pieces_.push_back(piece);
    return static_cast<uint16_t>(pieces_.size() - 1);
  }

  uint16_t Expression(int least_precedence) {
    uint16_t left = Operand();
    while (true) {
      const auto* infix = std::ranges::find(kInfixes, token_, &Infix::text);
      if (infix == kInfixes.end() || infix->precedence < least_precedence) return left;
      const bool exchanged = TakeOperator();
      const uint16_t right = Expression(infix->precedence + 1);
      left = Add({.op = infix->op, .arity = 2, .operands = {left, right}}, exchanged);
    }
  }

  uint16_t Operand() {
    if (Accept("(")) {
      const uint16_t inner = Expression(1);
      Expect(")");
      return inner;
    }
    if (token_.size() == 1) return Letter();
    if (Accept("true")) return Add({.role = Role::kTruth, .value = 1});
    if (Accept("false")) return Add({.role = Role::kTruth});
    if (Accept("not")) {
      return Add({.op = Kind::kNot, .arity = 1, .operands = {Expression(kNotPrecedence)}});
    }
    const auto* function = std::ranges::find(kFunctions, token_, &Function::name);
    if (function == kFunctions.end()) Expect("(");
    const bool exchanged = TakeOperator();
    Piece call{.role = function->role, .op = function->op};
    Expect("(");
    do {
      call.operands.at(call.arity++) = Expression(1);
    } while (Accept(","));
    Expect(")");
    return Add(call, exchanged);
  }

  uint16_t Letter() {
    const char letter = token_.front();
    const size_t slot = kSlotNames.find(letter);
    const bool is_digit = letter >= '0' && letter <= '9';
    Expect(is_digit || slot != std::string_view::npos ? token_ : "(");
    if (is_digit) return Add({.role = Role::kNumber, .value = static_cast<uint8_t>(letter - '0')});
    return Add({.role = slot < kConstantSlots ? Role::kConstant : Role::kAny,
                .value = static_cast<uint8_t>(slot)});
  }

  std::string_view text_;
  std::string_view rest_;
  std::string_view token_;
  bool marked_ = false;
  unsigned exchanges_;
  std::vector<Piece>& pieces_;
};

/// `text` with each `{first|second}` replaced by one of the two.
std::string Choose(std::string_view text, bool second) {
  std::string chosen;
  bool skipping = false;
  for (const char c : text) {
    if (c == '{' || c == '|' || c == '}') {
      skipping = c == (second ? '{' : '|');
    } else if (!skipping) {
      chosen += c;
    }
  }
  return chosen;
}

}  // namespace

RuleBook::RuleBook(std::string_view text) {
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \n"), text.size()));
    if (text.empty()) return;
    const bool is_comment = text.starts_with('#');
    const std::string_view rule = text.substr(0, text.find(is_comment ? '\n' : ';'));
    text.remove_prefix(std::min(rule.size() + 1, text.size()));
    if (is_comment) continue;
    AddVariants(Choose(rule, /*second=*/false));
    if (rule.find('{') != std::string_view::npos) AddVariants(Choose(rule, /*second=*/true));
  }
}

void RuleBook::AddVariants(std::string_view text) {
  const unsigned variants = 1U << std::ranges::count(text, '~');
  for (unsigned exchanges = 0; exchanges < variants; ++exchanges) {
    Rule rule = Reader(text, exchanges, pieces_).Read();
    const Piece& top = pieces_[rule.pattern];
    for (size_t i = 0; i < rule.kinds.size() && i < top.arity; ++i) {
      const Piece& operand = pieces_[top.operands[i]];
      if (operand.role == Role::kAny) continue;
      rule.kinds[i] = {operand.role == Role::kOperator ? operand.op : Kind::kIntImm};
    }
    rules_.at(static_cast<size_t>(top.op)).push_back(rule);
  }
}

}  // namespace tvmscript::arith
