// `T.int32` and its relatives, as constructors and annotations.

#include <charconv>

#include "../convert.h"
#include "buffers.h"
#include "statements.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

/// `"inf"`, `"nan"` or any other number in quotes.
double ParseFloat(std::string_view text) {
  double number = 0;
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc() || end != digits.end())
    Fail(codes::kTypeMismatch, "`{}` is not a number", text);
  return number;
}

}  // namespace

Value ConvertToDType(Interpreter& in, ir::DataType dtype, Value value) {
  if (value.is_int() && dtype.is_scalar() && dtype.is_integer())
    return arith::IntImm(dtype, value.integer());
  if (value.tag() == Value::Tag::kBigInt && dtype.is_floating())
    value = Value::Float(static_cast<double>(static_cast<uint64_t>(value.integer())));
  if (value.is_text()) value = Value::Float(ParseFloat(value.text()));
  if (value.is_float() && dtype.is_floating()) return arith::Constant(dtype, value.real());
  return arith::CastTo(dtype, ToExpr(in, std::move(value)));
}

Value InvokeDType(Interpreter& in, ir::DataType dtype, Arguments& arguments) {
  Value value = Value::None();
  bool is_size = false;
  for (Arguments::Argument& argument : arguments.items) {
    if (argument.keyword == "is_size_var" && !HasUnifiedTypes(in.version)) {
      is_size = argument.value.is_bool() && argument.value.integer() != 0;
    } else if (value.is_none() && (argument.keyword.empty() || argument.keyword == "expr")) {
      value = std::move(argument.value);
    } else if (argument.keyword.empty() || argument.keyword == "expr") {
      return in.Report(codes::kInvalidCall, argument.span,
                       "`T." + dtype.Name() + "` takes at most one value");
    } else {
      return in.Report(
          codes::kInvalidCall, argument.span,
          "`T." + dtype.Name() + "` has no parameter `" + std::string(argument.keyword) + "`");
    }
  }
  if (!value.is_none()) return ConvertToDType(in, dtype, std::move(value));
  return Declared(in, ir::Make<ir::Var>(ir::PrimType::Get(dtype), "", is_size));
}

Value DTypeItem(Interpreter& in, ir::DataType dtype, const Value& index) {
  if (!HasMutableScalars(in.version)) Fail(codes::kTypeMismatch, "a dtype cannot be indexed");
  ir::List<ir::Expr> shape;
  for (const Value& extent : ItemsOf(index)) shape.push_back(ToExpr(in, extent));
  return Value::New<ArrayAnnotation>(dtype, std::move(shape));
}

}  // namespace tvmscript::eval
