#include "grammar.h"

#include <algorithm>

namespace tvmscript::dialect::ptx {
namespace {

using RegisterType = std::pair<std::string_view, std::string_view>;

constexpr auto kRegisterTypes = std::to_array<RegisterType>({
#include "register_types.inc"
});

/// In the order of `Operand::Role`.
constexpr auto kRoles = std::to_array<std::string_view>(
    {"in", "out", "inout", "const", "pointer", "address", "address+"});

size_t IndexOf(std::span<const Slot> slots, std::string_view name) {
  return static_cast<size_t>(std::ranges::find(slots, name, &Slot::name) - slots.begin());
}

Slot ParseSlot(std::string_view text) {
  const bool is_optional = text.ends_with('?');
  if (is_optional) text.remove_suffix(1);
  const size_t equals = text.find('=');
  const std::string_view tokens = equals == std::string_view::npos ? text : text.substr(equals + 1);
  return {text.substr(0, equals), Split(tokens, '|'), is_optional};
}

Condition ParseCondition(std::string_view text, std::span<const Slot> slots) {
  Condition condition;
  for (const std::string_view test : Split(text, '&')) {
    const size_t sign = test.find_first_of("=!");
    const size_t slot = IndexOf(slots, test.substr(0, sign));
    uint64_t positions = 0;
    for (const std::string_view token : Split(test.substr(sign + 1), '|'))
      positions |= uint64_t{1} << slots[slot].PositionOf(token);
    condition.tests.push_back({slot, test[sign] == '!' ? ~positions : positions});
  }
  return condition;
}

Field ParseField(std::string_view text, std::span<const Slot> slots) {
  Field field;
  for (const std::string_view item : Split(text, ';')) {
    const size_t arrow = item.find('>');
    if (arrow == std::string_view::npos) {
      field.cases.emplace_back(Condition(), item);
    } else {
      field.cases.emplace_back(ParseCondition(item.substr(0, arrow), slots),
                               item.substr(arrow + 1));
    }
  }
  return field;
}

Operand ParseOperand(std::string_view text, std::span<const Slot> slots) {
  const std::vector<std::string_view> fields = Split(text, '/');
  const auto field = [&](size_t index, std::string_view fallback) {
    return ParseField(index < fields.size() ? fields[index] : fallback, slots);
  };
  const auto role =
      static_cast<Operand::Role>(std::ranges::find(kRoles, fields[1]) - kRoles.begin());
  return {fields[0], role, field(2, ""), field(3, "1"), field(4, "0")};
}

}  // namespace

std::vector<std::string_view> RegisterDTypes(std::string_view type) {
  const auto* named = std::ranges::find(kRegisterTypes, type, &RegisterType::first);
  return Split(named != kRegisterTypes.end() ? named->second : type, '|');
}

uint8_t Slot::PositionOf(std::string_view token) const {
  const auto found = std::ranges::find(tokens, token);
  return found == tokens.end() ? 0 : static_cast<uint8_t>(found - tokens.begin() + 1);
}

bool Condition::Holds(const Chosen& chosen) const {
  return std::ranges::all_of(tests,
                             [&](const Test& test) { return test.Passes(chosen[test.slot]); });
}

std::string_view Field::For(const Candidate& candidate) const {
  const auto holds = [&](const auto& item) { return item.first.Holds(candidate.chosen); };
  const std::string_view value = std::ranges::find_if(cases, holds)->second;
  if (!value.starts_with('@')) return value;
  const size_t slot = IndexOf(candidate.grammar->slots, value.substr(1));
  return candidate.grammar->slots[slot].TokenAt(candidate.chosen[slot]);
}

Grammar::Grammar(const PtxForm& form) : form(&form) {
  for (const std::string_view text : Split(form.modifiers, ' ')) slots.push_back(ParseSlot(text));
  for (const std::string_view text : Split(form.exclusions, ' '))
    exclusions.push_back(ParseCondition(text, slots));
  for (const std::string_view text : Split(form.signature, ' '))
    operands.push_back(ParseOperand(text, slots));
}

}  // namespace tvmscript::dialect::ptx
