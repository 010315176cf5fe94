#pragma once

#include "grammar.h"

/// What one operand of a PTX instruction may be, and what becomes of it.
namespace tvmscript::dialect::ptx {

/// What an operand should have been, or empty if it fits: "a pointer".
using Wanted = std::string;

/// Converts `value`, which starts as that of `given`. `group` holds all the operands that share
/// its name, and so its dtype.
Wanted FitOperand(const Operand& operand, std::string_view type, std::span<const PtxOperand> group,
                  const PtxOperand& given, ir::Ref<ir::Expr>& value);
/// Whether it can follow `pred=`.
bool IsGuard(const PtxOperand& guard);

/// For messages: "a value of `int32`".
std::string Describe(const PtxOperand& operand);
/// "`a`, `b` or `c`", with `prefix` before each.
std::string Alternatives(std::span<const std::string_view> words, std::string_view prefix = "");

}  // namespace tvmscript::dialect::ptx
