#include "symbols.h"

#include "builtin.h"
#include "contexts.h"
#include "convert.h"
#include "name_recording.h"
#include "override.h"
#include "steps.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

/// Adds the names in `target` that its part of `value` declares.
void AddDeclarations(const File& file, const Node& target, const Node& value,
                     std::unordered_map<NameId, const Node*>& callees) {
  if (target.kind == Kind::kName && LooksLikeDeclaration(value))
    callees.try_emplace(file.ids[target.symbol()], &value[0]);
  if (target.kind != Kind::kTuple || value.kind != Kind::kTuple || target.count != value.count)
    return;
  for (size_t i = 0; i < target.count; ++i) AddDeclarations(file, target[i], value[i], callees);
}

}  // namespace

bool LooksLikeDeclaration(const Node& value) {
  return value.kind == Kind::kCall && value[0].kind == Kind::kAttribute &&
         (value.count == 1 || (value.count == 2 && value[1].kind == Kind::kKeyword));
}

Symbols::Symbols(Interpreter& in, const Node& definition, ir::DataType default_dtype)
    : in_(in), definition_(definition), home_(in.context), default_dtype_(default_dtype) {
  for (const Node& parameter : definition[syntax::kParametersPart].children()) {
    if (annotations_.try_emplace(in.Id(parameter[0]), &parameter[1]).second) continue;
    in.Report(codes::kSyntaxError, parameter[0].span,
              "there are two parameters named `" + std::string(in.Spelling(parameter[0])) + "`");
  }
  const Node& type_parameters = definition[syntax::kTypeParametersPart];
  if (type_parameters.count != 0 && !HasTypeVars(in.version)) {
    in.Report(codes::kInvalidStatement, type_parameters[0].span,
              "a function has type parameters only from TVM 0.27 on; put the size in quotes");
  }
  for (const Node& parameter : type_parameters.children()) {
    const Value symbol = Define(in.Id(parameter[0]), ir::kInt64);
    in.Bind(parameter[0], symbol);
  }
}

Value Symbols::Define(NameId name, ir::DataType dtype) {
  ir::Ref<ir::Var>& symbol = symbols_[name];
  symbol = ir::Make<ir::Var>(ir::PrimType::Get(dtype), std::string(in_.Spelling(name)));
  home_.scope->BindOutermost(name, symbol);
  return symbol;
}

ir::Ref<ir::Var> Symbols::Find(NameId name) const {
  const auto found = symbols_.find(name);
  return found != symbols_.end() ? found->second : nullptr;
}

std::optional<ir::DataType> Symbols::DTypeNamedBy(const Node& expression) {
  if (expression.kind != Kind::kAttribute) return std::nullopt;
  Context quiet = home_;
  quiet.is_host = true;
  quiet.symbols = nullptr;
  const Interpreter::Enter enter(in_, std::move(quiet));
  const Value value = Eval(in_, expression);
  return value.tag() == Value::Tag::kDType ? std::optional(value.dtype()) : std::nullopt;
}

std::optional<ir::DataType> Symbols::ParameterDType(NameId name) {
  const auto found = annotations_.find(name);
  return found != annotations_.end() ? DTypeNamedBy(*found->second) : std::nullopt;
}

std::optional<ir::DataType> Symbols::DeclaredDType(NameId name) {
  if (!declarations_) {
    declarations_.emplace();
    for (const Node& statement : definition_.back().children()) {
      if (statement.kind == Kind::kAssign)
        AddDeclarations(*home_.file, statement[0], statement.back(), *declarations_);
    }
  }
  const auto found = declarations_->find(name);
  return found != declarations_->end() ? DTypeNamedBy(*found->second) : std::nullopt;
}

Value Symbols::Resolve(NameId name, const Value& found) {
  if (!in_signature_) return {};
  if (found.is_bound() && !in_quotes_ && !HasTypeVars(in_.version))
    Fail(codes::kTypeMismatch, "a size can be a `TypeVar` only from TVM 0.27 on; put it in quotes");
  const bool may_define = in_quotes_ || found.is_bound();
  // TVM prints a later parameter, or a stride that the body declares, without quotes.
  if (!may_define && !in_.is_dump) return {};
  std::optional<ir::DataType> dtype = ParameterDType(name);
  if (!dtype && found.is_bound()) dtype = ir::kInt64;
  // A prim_func's size in quotes is an `int32`, though TVM prints other dtypes in the same way.
  const bool is_fixed = default_dtype_ == ir::kInt32 && RejectsPrintedForms(in_);
  if (!dtype && !is_fixed) dtype = DeclaredDType(name);
  if (!dtype && may_define) dtype = default_dtype_;
  return dtype ? Define(name, *dtype) : Value();
}

Value Symbols::EvalQuoted(std::string_view text, Span span, bool fresh) {
  const File& file = in_.ParseExpression(text);
  const Node& expression = file.tree->root()[0][0];
  // A string that is spelt out here has been paid for.
  if (text.size() > span.end - span.begin || MayRepeat(in_)) CountReading(in_, expression);
  const Label place = in_.At(span);
  Context quoted = Quoted(in_, file, place);
  quoted.is_script = false;
  const Interpreter::Enter enter(in_, std::move(quoted));
  const Override quoting(in_quotes_, true);
  Value value;
  if (fresh && expression.kind == Kind::kName && home_.scope->Find(in_.Id(expression)) == nullptr) {
    value = Resolve(in_.Id(expression), {});
  }
  if (!value.is_bound()) value = Eval(in_, expression);
  if (in_.names != nullptr) RecordQuoted(in_, text, expression);
  return value;
}

}  // namespace tvmscript::eval
