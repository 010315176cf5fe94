#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tvmscript/base/span.h"

namespace tvmscript::syntax {

/// Each kind with its children in order. `x?` is a child that may be `kAbsent`, `x*` any number.
enum class Kind : uint8_t {
  kAbsent,  ///< An optional child that was left out.
  kError,   ///< A statement that did not parse: the kBlock under it, if it had one.

  // Expressions. Redundant parentheses make no node and are outside the span.
  kName,       ///< `symbol()`
  kInteger,    ///< `integer()`, unless `kHuge` is set
  kFloat,      ///< `real()`
  kImaginary,  ///< `real()`
  kString,     ///< `string()`: UTF-8, escapes decoded, adjacent literals joined
  kBytes,      ///< `string()`
  kTrue,
  kFalse,
  kNone,
  kEllipsis,
  kFString,            ///< (kString | kField)*
  kField,              ///< value, kFString? format; `op` is the conversion. `{x=}` is spelt out.
  kAttribute,          ///< value, kName
  kSubscript,          ///< value, index (a kTuple if there is a comma or a star)
  kSlice,              ///< lower?, upper?, step?
  kCall,               ///< callee, (expression | kStarred | kKeyword | kDoubleStarred)*
  kKeyword,            ///< kName, value
  kStarred,            ///< value
  kDoubleStarred,      ///< value
  kUnary,              ///< operand; `op`
  kBinary,             ///< left, right; `op`
  kBoolean,            ///< two or more operands; `op` is kAnd or kOr
  kCompare,            ///< left, kComparison+
  kComparison,         ///< right; `op`
  kConditional,        ///< then, condition, otherwise
  kLambda,             ///< kParameters, body
  kNamed,              ///< kName, value: `name := value`
  kTuple,              ///< item*
  kList,               ///< item*
  kSet,                ///< item*
  kDict,               ///< (kPair | kDoubleStarred)*
  kPair,               ///< key, value
  kListComprehension,  ///< element, kForClause+
  kSetComprehension,   ///< element, kForClause+
  kDictComprehension,  ///< kPair, kForClause+
  kGenerator,          ///< element, kForClause+
  kForClause,          ///< target, iterable, condition*
  kAwait,              ///< value
  kYield,              ///< value?
  kYieldFrom,          ///< value

  // Parts of definitions and statements.
  kParameters,      ///< kParameter*; a bare `*` or `/` shows only in the others' `op`
  kParameter,       ///< kName, annotation?, default?; `op` is the parameter's kind
  kTypeParameters,  ///< kParameter*, whose annotation is the bound
  kDecorators,      ///< expression*
  kArguments,       ///< a class's bases, as a call's arguments
  kBlock,           ///< statement*
  kWithItem,        ///< value, target?
  kAlias,           ///< kDottedName (with no children for `*`), kName? after `as`
  kDottedName,      ///< kName*
  kHandler,         ///< type?, kName?, kBlock
  kCase,            ///< pattern, guard?, kBlock
  kAsPattern,       ///< pattern, kName; other patterns are the expressions that they look like

  // Statements.
  kModule,      ///< statement*
  kExpression,  ///< value
  kAssign,      ///< target+, value
  kAnnotated,   ///< target, annotation, value?
  kAugmented,   ///< target, value; `op`
  kFunction,    ///< kDecorators, kName, kTypeParameters, kParameters, returns?, kBlock
  kClass,       ///< kDecorators, kName, kTypeParameters, kArguments, kBlock
  kTypeAlias,   ///< kName, kTypeParameters, value
  kReturn,      ///< value?
  kIf,          ///< condition, kBlock, kBlock?; `elif` is a kBlock that holds one kIf
  kFor,         ///< target, iterable, kBlock, kBlock?
  kWhile,       ///< condition, kBlock, kBlock?
  kWith,        ///< kWithItem+, kBlock
  kMatch,       ///< subject, kCase+
  kTry,         ///< kBlock, kHandler*, else kBlock?, finally kBlock?
  kRaise,       ///< exception?, cause?
  kAssert,      ///< condition, message?
  kDelete,      ///< target+
  kImport,      ///< kAlias+
  kImportFrom,  ///< kInteger count of leading dots, kDottedName, kAlias+
  kGlobal,      ///< kName+
  kNonlocal,    ///< kName+
  kPass,
  kBreak,
  kContinue,
};

/// An operator, a parameter's kind or an f-string's conversion.
enum class Op : uint8_t {
  kNone,
  // clang-format off
  kAdd, kSub, kMul, kMatMul, kDiv, kFloorDiv, kMod, kPow,
  kLeftShift, kRightShift, kBitAnd, kBitOr, kBitXor,
  kAnd, kOr,
  kNot, kInvert, kPlus, kMinus,
  kEq, kNe, kLt, kLe, kGt, kGe, kIs, kIsNot, kIn, kNotIn,
  kPositionalOnly, kPositional, kVariadic, kKeywordOnly, kKeywordVariadic,
  kRepr, kStr, kAscii,
  // clang-format on
};

/// An identifier, numbered densely within one tree. `Tree::Spelling` gives its text.
using Symbol = uint32_t;

/// One node of a syntax tree. Its children lie side by side in memory that the tree owns.
struct Node {
  enum Flag : uint8_t {
    kParenthesized = 1,
    kAsync = 2,  ///< `async def`, `async for` or `async with`
    kHuge = 4,   ///< An integer literal above 2^64-1.
    kGroup = 8,  ///< `except*`
    /// A `kString` with a `\N{name}`, which `string()` keeps as it is written.
    kNamedEscape = 16,
  };

  Kind kind = Kind::kAbsent;
  Op op = Op::kNone;
  uint8_t flags = 0;
  /// Children, or bytes of a string.
  uint32_t count = 0;
  /// A definition's span starts at its first decorator.
  Span span;
  union Payload {
    const Node* children;
    const char* bytes;
    uint64_t integer;
    double real;
    Symbol symbol;
  } payload{};

  [[nodiscard]] bool present() const { return kind != Kind::kAbsent; }
  [[nodiscard]] bool Has(Flag flag) const { return (flags & flag) != 0; }

  /// Empty for a leaf.
  [[nodiscard]] std::span<const Node> children() const {
    if (count == 0 || kind == Kind::kString || kind == Kind::kBytes) return {};
    return {payload.children, count};
  }
  const Node& operator[](size_t index) const { return payload.children[index]; }
  [[nodiscard]] const Node& back() const { return payload.children[count - 1]; }

  [[nodiscard]] Symbol symbol() const { return payload.symbol; }
  [[nodiscard]] uint64_t integer() const { return payload.integer; }
  [[nodiscard]] double real() const { return payload.real; }
  [[nodiscard]] std::string_view string() const { return {payload.bytes, count}; }
};

/// The children of a `kFunction` or a `kClass`, by index.
enum DefinitionPart : uint8_t {
  kDecoratorsPart,
  kNamePart,
  kTypeParametersPart,
  kParametersPart,
  kReturnsPart
};

}  // namespace tvmscript::syntax
