#include "wording.h"

#include <fmt/core.h>

#include <array>

#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::migrate {
namespace {

using ir::Kind;

struct Noun {
  ir::KindRange kinds;
  std::string_view words;
};

/// The first row that fits counts.
constexpr auto kNouns = std::to_array<Noun>({
    {{Kind::kAllocBuffer}, "an allocation"},
    {{Kind::kAllocate, Kind::kAllocateConst}, "an allocation"},
    {{Kind::kAssertStmt}, "an assertion"},
    {{Kind::kReturn}, "a `return`"},
    {{Kind::kIfThenElse}, "an `if`"},
    {{Kind::kIf}, "an `if`"},
    {{Kind::kFor, Kind::kWhile}, "a loop"},
    {{Kind::kSBlock, Kind::kSBlockRealize}, "a block"},
    {{Kind::kBind, Kind::kUnknownStmt}, "a statement"},
    {{Kind::kPointerType}, "a pointer"},
    {{Kind::kBufferType}, "a buffer"},
    {{Kind::kTensorLoad}, "a buffer's element"},
    {{Kind::kTensorRegion}, "a buffer's region"},
    {{Kind::kCast}, "a cast"},
    {{Kind::kCall}, "a call"},
    {{Kind::kTuple}, "a tuple"},
    {{Kind::kString}, "a string"},
    {{Kind::kStringImm}, "a string"},
    {{Kind::kInt, Kind::kFloat}, "a number"},
    {{Kind::kFloatImm}, "a number"},
    {{Kind::kPrimFunc, Kind::kFunction}, "a function"},
});

}  // namespace

std::string Describe(const ir::Object& node) {
  if (const auto* var = node.As<ir::Var>()) return fmt::format("`{}`", var->name);
  if (const auto* type = node.As<ir::PrimType>()) return fmt::format("`{}`", type->dtype.Name());
  if (const auto* number = node.As<ir::IntImm>())
    return fmt::format("the number {}", number->value);
  if (const auto* store = node.As<ir::BufferStore>())
    return fmt::format("a store to `{}`", store->buffer->name);
  if (const auto* bind = node.As<ir::Bind>())
    return fmt::format("the binding of `{}`", bind->var->name);
  if (const auto* binding = node.As<ir::Binding>())
    return fmt::format("the binding of `{}`", binding->var->name);
  if (const auto* attribute = node.As<ir::AttrStmt>())
    return fmt::format("the attribute `{}`", attribute->attr_key);
  if (const auto* evaluate = node.As<ir::Evaluate>()) return Describe(*evaluate->value);
  if (const auto* call = node.As<ir::Call>(); call != nullptr && call->op->Is<ir::Op>())
    return fmt::format("a call of `{}`", call->op->To<ir::Op>().name);
  for (const Noun& noun : kNouns) {
    if (noun.kinds.Contains(node.kind())) return std::string(noun.words);
  }
  if (const auto* type = node.As<ir::Type>()) return fmt::format("`{}`", dialect::Describe(*type));
  return fmt::format("{} of the kind `{}`", node.Is<ir::Expr>() ? "an expression" : "a part",
                     KindName(node.kind()));
}

std::string DescribeChange(const ir::Object* before, const ir::Object* after) {
  if (before != nullptr && after != nullptr)
    return fmt::format("{} becomes {}", Describe(*before), Describe(*after));
  const ir::Object& only = before != nullptr ? *before : *after;
  return fmt::format("{} {} {}", only.Is<ir::Stmt>() ? "its body" : "it",
                     before != nullptr ? "loses" : "gains", Describe(only));
}

}  // namespace tvmscript::migrate
