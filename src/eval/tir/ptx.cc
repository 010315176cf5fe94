// `T.ptx.ld.global_.f32(d, address)` and `T.ptx["ld.global.f32"](d, address)`.

#include "tvmscript/dialect/ptx.h"

#include <algorithm>
#include <array>
#include <map>

#include "../members.h"
#include "../operators.h"
#include "../python/python.h"
#include "device.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/dialect/device_intrinsics.h"

namespace tvmscript::eval {
namespace {

using dialect::PtxInstruction;
using dialect::PtxOperand;

/// What only an instruction can take.
class SpecialOperand final : public Cell {
 public:
  SpecialOperand(std::string_view spelling, PtxOperand operand)
      : operand(std::move(operand)), spelling_(spelling) {}
  [[nodiscard]] std::string Describe() const override { return fmt::format("`{}`", spelling_); }

  PtxOperand operand;

 private:
  std::string_view spelling_;
};

PtxOperand ToOperand(Interpreter& in, const Value& value, Span span) {
  const auto* special = value.As<SpecialOperand>();
  try {
    PtxOperand operand = special != nullptr
                             ? special->operand
                             : PtxOperand{DeviceOperand(in, value), value.is_number()};
    operand.span = in.Own(span);
    return operand;
  } catch (const Error& error) {
    throw Error(error.code(), error.what(), in.Own(span));
  }
}

/// Host code cannot keep one that was made of an unknown value, whose origin it would hide.
Value Special(const Interpreter& in, std::string_view spelling, ir::Ref<ir::Expr> value,
              bool is_number = false, bool is_predicate = false) {
  if (in.context.symbols == nullptr && value->partial()) return Interpreter::StillUnknown();
  return Value::New<SpecialOperand>(spelling,
                                    PtxOperand{std::move(value), is_number, is_predicate});
}

Value Address(Call& call) {
  const auto* special = call[0].As<SpecialOperand>();
  if (special != nullptr) Fail(codes::kTypeMismatch, "{} cannot be a base", special->Describe());
  const PtxOperand offset{DeviceOperand(call.in, call[1]), call[1].is_number()};
  ir::Ref<ir::Expr> address = dialect::PtxAddress(DeviceOperand(call.in, call[0]), offset);
  // A pass may have moved it out of its instruction.
  if (call.in.is_dump) return address;
  return Special(call.in, "T.ptx.addr(...)", std::move(address));
}

Value Predicate(Call& call) {
  return Special(call.in, "T.ptx.pred(...)", DeviceOperand(call.in, call[0]), call[0].is_number(),
                 true);
}

/// Older versions have other functions under the same names.
template <class Action>
Value AsInstruction(const Interpreter& in, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    if (!in.is_between_releases || error.code() == codes::kLimitExceeded) throw;
    Fail(codes::kUnsupported, "this is no instruction of TVM {}", Name(in.version));
  }
}

class Instruction final : public Cell {
 public:
  explicit Instruction(PtxInstruction instruction) : instruction_(std::move(instruction)) {}
  [[nodiscard]] std::string Describe() const override {
    return fmt::format("the instruction `{}`", instruction_.spelling());
  }

  Value Attribute(Interpreter& in, std::string_view name) override { return With(in, name, true); }

  Value With(const Interpreter& in, std::string_view modifier, bool is_attribute) const {
    return AsInstruction(in, [&] {
      return Value::New<Instruction>(instruction_.With(dialect::PtxToken(modifier), is_attribute));
    });
  }

  Value Call(Interpreter& in, Arguments& arguments) override {
    return AsInstruction(in, [&] { return Build(in, arguments); });
  }

  [[nodiscard]] const PtxInstruction& instruction() const { return instruction_; }

 private:
  Value Build(Interpreter& in, const Arguments& arguments) const {
    dialect::PtxArguments given;
    given.is_dump = in.is_dump;
    std::span<const Arguments::Argument> items = arguments.items;
    for (; !items.empty() && !items.back().keyword.empty(); items = items.first(items.size() - 1)) {
      const Arguments::Argument& argument = items.back();
      if (argument.keyword == "preserve_dst" && argument.value.is_unknown()) return argument.value;
      ReadKeyword(in, argument, given);
    }
    const bool has_strings =
        std::ranges::any_of(items, [](const auto& item) { return item.value.is_text(); });
    for (; !items.empty() && items.back().value.is_text(); items = items.first(items.size() - 1))
      given.strings.insert(given.strings.begin(), items.back().value.text());
    // It may be one more modifier.
    if (has_strings && !items.empty() && items.back().value.is_unknown()) return items.back().value;
    for (const Arguments::Argument& item : items)
      given.operands.push_back(ToOperand(in, item.value, item.span));
    return instruction_.Call(std::move(given));
  }

  void ReadKeyword(Interpreter& in, const Arguments::Argument& argument,
                   dialect::PtxArguments& given) const {
    constexpr auto kKeywords = std::to_array<std::string_view>({"pred", "preserve_dst"});
    if (argument.keyword == kKeywords[0]) {
      if (!argument.value.is_none()) given.guard = ToOperand(in, argument.value, argument.span);
    } else if (argument.keyword == kKeywords[1]) {
      given.keeps_destination = IsTruthy(argument.value);
    } else {
      throw Error(codes::kInvalidCall,
                  fmt::format("`{}` has no parameter `{}`{}", instruction_.spelling(),
                              argument.keyword, DidYouMean(argument.keyword, kKeywords)),
                  in.Own(argument.span));
    }
  }

  PtxInstruction instruction_;
};

class Instructions final : public Cell {
 public:
  [[nodiscard]] std::string Describe() const override { return "`T.ptx`"; }

  Value Attribute(Interpreter& in, std::string_view name) override {
    if (const auto found = members_.find(name); found != members_.end()) return found->second;
    return members_.emplace(name, Resolve(in, name)).first->second;
  }

  Value Subscript(Interpreter& in, const Value& index) override {
    if (!index.is_text())
      Fail(codes::kTypeMismatch, "an instruction is a string, not {}", index.Describe());
    const std::string_view text = index.text();
    size_t dot = text.find('.');
    Value instruction = Attribute(in, text.substr(0, dot));
    if (instruction.As<Instruction>() == nullptr)
      Fail(codes::kUndefinedMember, "`{}` is no instruction", text.substr(0, dot));
    while (dot != std::string_view::npos) {
      const size_t start = dot + 1;
      dot = text.find('.', start);
      instruction = instruction.As<Instruction>()->With(in, text.substr(start, dot - start), false);
    }
    return instruction;
  }

 private:
  static Value Resolve(Interpreter& in, std::string_view name) {
    if (name == "SINK") return Value::New<SpecialOperand>("T.ptx.SINK", PtxOperand{});
    if (const auto* row = dialect::FindDeviceIntrinsic("ptx." + std::string(name), in.version))
      return Value::Of(PrepareDeviceIntrinsic(in, *row, name == "addr" ? Address : Predicate));
    return AsInstruction(
        in, [&] { return Value::New<Instruction>(PtxInstruction(dialect::PtxToken(name))); });
  }

  std::map<std::string, Value, std::less<>> members_;
};

}  // namespace

Value PtxNamespace() { return Value::New<Instructions>(); }

void ListPtxMembers(const Value& owner, std::vector<std::string>& names) {
  std::vector<std::string_view> tokens;
  if (const auto* chosen = owner.As<Instruction>()) tokens = chosen->instruction().OpenModifiers();
  if (owner.As<Instructions>() != nullptr) tokens = dialect::PtxMembers();
  for (const std::string_view token : tokens) names.push_back(dialect::PtxAttribute(token));
}

}  // namespace tvmscript::eval
