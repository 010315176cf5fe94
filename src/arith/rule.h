#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tvmscript/ir/kind.h"

/// Rewrite rules, read from the notation that rules.cc describes.
namespace tvmscript::arith {

/// A node of a rule's pattern, result or condition.
struct Piece {
  enum class Role : uint8_t {
    kOperator,  ///< `op` applied to the operands.
    kAny,       ///< The expression in the slot `value`.
    kConstant,  ///< The integer constant in the slot `value`.
    kNumber,    ///< `value` itself.
    kTruth,     ///< `true` or `false`, by `value`.
    kLow,       ///< The functions of an expression come last.
    kHigh,
    kPeriod,
    kPhase,
    kRepeatable,
  };
  Role role = Role::kOperator;
  ir::Kind op = ir::Kind::kAdd;
  uint8_t value = 0;
  /// Whether the piece stands for an expression that need not be a number.
  bool symbolic = false;
  uint8_t arity = 0;
  std::array<uint16_t, 3> operands{};
};

struct Rule {
  static constexpr size_t kSlots = 9;
  static constexpr uint16_t kAlways = UINT16_MAX;
  /// The kinds that the first two operands may have, which rule most rules out at a glance.
  std::array<ir::KindRange, 2> kinds;
  uint16_t pattern = 0;
  uint16_t result = 0;
  uint16_t condition = kAlways;
  /// Whether the result is rewritten in turn.
  bool again = false;
};

class RuleBook {
 public:
  explicit RuleBook(std::string_view text);

  /// The rules whose patterns have `op` at the top, in the order of the text.
  [[nodiscard]] std::span<const Rule> For(ir::Kind op) const {
    return rules_[static_cast<size_t>(op)];
  }
  [[nodiscard]] const Piece& operator[](uint16_t index) const { return pieces_[index]; }

 private:
  void AddVariants(std::string_view text);

  std::vector<Piece> pieces_;
  std::array<std::vector<Rule>, static_cast<size_t>(ir::Kind::kSelect) + 1> rules_;
};

/// The book that holds the rules for `op` on `int32` and `int64` operands. Each is read on first
/// use.
const RuleBook& IndexRules(ir::Kind op);
/// The rules for operands of every type, which are tried after those.
const RuleBook& GeneralRules(ir::Kind op);

}  // namespace tvmscript::arith
