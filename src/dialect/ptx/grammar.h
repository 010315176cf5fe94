#pragma once

#include "tvmscript/base/strings.h"
#include "tvmscript/dialect/ptx.h"

/// The notation of forms.inc. Each of a form's three lists is separated by spaces.
///
///   modifier    `type=u32|s32`, or `sync` for `sync=sync`. With a final `?` it is optional.
///   exclusion   A condition that no valid call meets.
///   condition   `sem=acquire|relaxed&scope!cta`, where `!` is "none of" and `-` is absence.
///   operand     `name/role/type/count/sinkable`. The last two default to 1 and 0.
///
/// An operand's last three fields may depend on the modifiers: `vec=v2>2;vec=v4>4;1` gives the
/// value of the first condition that holds, and `@type` the token of that modifier.
///
///   role                 type
///   in, out, inout       dtypes as in `uint32|int32`, or a name of register_types.inc for them
///   const                `1|2|4`; or `0..255` or `any`, which also take what is not constant yet
///   pointer              `any`
///   address, address+    `generic`, `shared` or `tmem`. With `+` it may have an offset.
namespace tvmscript::dialect::ptx {

/// The dtypes that an operand's type allows. A Python number takes the first.
std::vector<std::string_view> RegisterDTypes(std::string_view type);

/// A place for one modifier.
struct Slot {
  std::string_view name;
  std::vector<std::string_view> tokens;
  bool is_optional = false;

  /// As `Chosen` counts; 0 if the slot does not take it.
  [[nodiscard]] uint8_t PositionOf(std::string_view token) const;
  [[nodiscard]] std::string_view TokenAt(uint8_t position) const {
    return position == 0 ? "" : tokens[position - 1];
  }
};

struct Condition {
  struct Test {
    size_t slot = 0;
    /// A bit for each position that passes.
    uint64_t positions = 0;
    [[nodiscard]] bool Passes(size_t position) const { return (positions >> position & 1) != 0; }
  };
  std::vector<Test> tests;

  [[nodiscard]] bool Holds(const Chosen& chosen) const;
};

/// A field that may depend on the modifiers.
struct Field {
  /// The last always holds.
  std::vector<std::pair<Condition, std::string_view>> cases;

  [[nodiscard]] std::string_view For(const Candidate& candidate) const;
};

struct Operand {
  enum class Role : uint8_t { kIn, kOut, kInOut, kConstant, kPointer, kAddress, kOffsetAddress };

  std::string_view name;
  Role role = Role::kIn;
  Field type;
  Field count;
  Field sinkable;
};

struct Grammar {
  explicit Grammar(const PtxForm& form);

  const PtxForm* form;
  std::vector<Slot> slots;
  std::vector<Condition> exclusions;
  std::vector<Operand> operands;
};

}  // namespace tvmscript::dialect::ptx
