// The table of PTX forms, and the spelling of their tokens.

#include <algorithm>
#include <array>

#include "tvmscript/dialect/ptx.h"

namespace tvmscript::dialect {
namespace {

constexpr PtxForm Form(std::string_view mnemonic, std::string_view name, std::string_view modifiers,
                       std::string_view operands, std::string_view exclusions) {
  return {{{{ir::Object::Immortal(ir::Kind::kOp), nullptr}, ir::Op::Family::kTir, name},
           operands,
           Intrinsic::Result::kFixed,
           Since(Version::k27),
           Intrinsic::Nature::kInstruction},
          mnemonic,
          modifiers,
          exclusions};
}

// NOLINTNEXTLINE(modernize-avoid-c-arrays): too many for a `std::array` to deduce.
constexpr PtxForm kForms[] = {
#include "forms.inc"
};
static_assert(std::ranges::is_sorted(kForms, {}, &PtxForm::mnemonic));

/// The tokens that Python reserves.
constexpr auto kKeywords = std::to_array<std::string_view>({"and", "async", "global", "not", "or"});

/// A token's punctuation, and what an attribute has for it.
constexpr std::string_view kDoubleColon = "__";
constexpr std::string_view kColon = "__colon__";

void ReplaceAll(std::string& text, std::string_view before, std::string_view after) {
  for (size_t at = text.find(before); at != std::string::npos;
       at = text.find(before, at + after.size())) {
    text.replace(at, before.size(), after);
  }
}

}  // namespace

std::span<const PtxForm> PtxForms() { return kForms; }

std::vector<std::string_view> PtxMembers() {
  std::vector<std::string_view> members = {"addr", "pred", "SINK"};
  for (const PtxForm& form : kForms) {
    if (form.mnemonic != members.back()) members.push_back(form.mnemonic);
  }
  return members;
}

bool HasPtxModifiers(const ir::Call& call, const PtxForm& form) {
  const ptrdiff_t slots = form.modifiers.empty() ? 0 : std::ranges::count(form.modifiers, ' ') + 1;
  const auto last_operand = std::find_if(call.args.rbegin(), call.args.rend(), [](const auto& arg) {
    return !arg->template Is<ir::StringImm>();
  });
  return last_operand - call.args.rbegin() == slots + 1;
}

std::string PtxAttribute(std::string_view token) {
  std::string attribute(token);
  ReplaceAll(attribute, "::", kDoubleColon);
  ReplaceAll(attribute, ":", kColon);
  if (std::ranges::count(kKeywords, token) > 0) attribute += '_';
  return attribute;
}

std::string PtxToken(std::string_view attribute) {
  std::string token(attribute);
  ReplaceAll(token, kColon, ":");
  ReplaceAll(token, kDoubleColon, "::");
  if (token.ends_with('_')) token.pop_back();
  return token;
}

}  // namespace tvmscript::dialect
