#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "tvmscript/dialect/intrinsics.h"

/// NVIDIA's PTX instructions, as TVM 0.27 has them: `T.ptx.add.rn.f32(d, a, b)`.
///
/// A call holds the operands, a guard if it has one, a string for each modifier of its form (empty
/// if absent), and a string of marks for what the operands alone do not tell. It prints just so.
namespace tvmscript::dialect {

constexpr bool HasPtxInstructions(Version version) { return version >= Version::k27; }

/// One shape of an instruction, and an operator of its own. `name` is such as `ptx.add_int`, and
/// `signature` lists the operands. src/dialect/ptx/grammar.h describes the notation.
struct PtxForm : Intrinsic {
  /// What the forms of one instruction share: `add`.
  std::string_view mnemonic;
  std::string_view modifiers;
  std::string_view exclusions;
};

/// By mnemonic.
std::span<const PtxForm> PtxForms();
/// What may follow `T.ptx.`: the mnemonics, and the helpers for operands.
std::vector<std::string_view> PtxMembers();
/// Whether the call ends in the strings that its form asks for.
bool HasPtxModifiers(const ir::Call& call, const PtxForm& form);
/// Whether TVM, which checks and converts operands, would build this very call from its text.
bool IsPtxTextExact(const ir::Call& call, const PtxForm& form);

/// A mnemonic or modifier as a Python attribute: `global_`, `shared__cta`.
std::string PtxAttribute(std::string_view token);
/// The way back.
std::string PtxToken(std::string_view attribute);

struct PtxOperand {
  /// Null for `T.ptx.SINK`. `T.ptx.addr(base, offset)` is a call.
  ir::Ref<ir::Expr> value;
  /// It was a Python number, and so has no dtype yet.
  bool is_literal = false;
  /// It stood in `T.ptx.pred(...)`.
  bool is_predicate = false;
  Span span = {};
};

struct PtxArguments {
  std::vector<PtxOperand> operands;
  /// `pred=`
  std::optional<PtxOperand> guard;
  /// `preserve_dst=`
  bool keeps_destination = false;
  /// What follows the operands in a printed call: the modifiers, and then the marks.
  std::vector<std::string_view> strings;
  /// A compiler pass may have rewritten the operands, so a printed call is taken as it stands.
  bool is_dump = false;
};

/// `T.ptx.addr(base, offset)`
ir::Ref<ir::Expr> PtxAddress(ir::Ref<ir::Expr> base, const PtxOperand& offset);

namespace ptx {
struct Grammar;
inline constexpr size_t kMostSlots = 16;
/// For each modifier of a form, the position of its token counted from 1, or 0.
using Chosen = std::array<uint8_t, kMostSlots>;
struct Candidate {
  const Grammar* grammar = nullptr;
  Chosen chosen = {};
};
}  // namespace ptx

/// A mnemonic with the modifiers named so far, which narrow the forms that it may still take.
/// Mistakes throw `Error`.
class PtxInstruction {
 public:
  /// Reads the forms of this mnemonic, so keep the result.
  explicit PtxInstruction(std::string_view mnemonic);

  /// `is_attribute` only decides how a message spells the modifiers that it suggests.
  [[nodiscard]] PtxInstruction With(std::string_view modifier, bool is_attribute = false) const;
  /// Those that `With` takes.
  [[nodiscard]] std::vector<std::string_view> OpenModifiers() const;
  /// The call of the one form that the arguments fit.
  [[nodiscard]] ir::Ref<ir::Expr> Call(PtxArguments arguments) const;
  /// As PTX has it: `ld.global`.
  [[nodiscard]] const std::string& spelling() const { return spelling_; }

 private:
  PtxInstruction() = default;
  [[nodiscard]] ir::Ref<ir::Expr> CallOnlyFit(const PtxArguments& arguments) const;

  std::shared_ptr<const std::vector<ptx::Grammar>> grammars_;
  std::vector<ptx::Candidate> candidates_;
  std::string spelling_;
};

}  // namespace tvmscript::dialect
