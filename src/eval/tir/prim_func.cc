// `@T.prim_func`: the signature, and the function as a whole.

#include <algorithm>

#include "../convert.h"
#include "../live/captured.h"
#include "../override.h"
#include "../symbols.h"
#include "../tirx/tirx.h"
#include "statements.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/build/buffers.h"
#include "tvmscript/build/tir_builder.h"
#include "tvmscript/dialect/effects.h"
#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using ir::Ref;
using ir::Var;
using syntax::Kind;

/// In `T.Buffer(("n * 2", n))` the quotes define `n` before the call, so it may follow without
/// them.
void DefineQuotedSizes(Interpreter& in, const Node& call) {
  const auto is_shape = [&](const Node& argument) {
    return argument.kind == Kind::kKeyword ? in.Spelling(argument[0]) == "shape"
                                           : &argument == &call[1];
  };
  const auto shape = std::ranges::find_if(call.children(), is_shape);
  const Node* callee = LastName(call);
  if (shape == call.children().end() || callee == nullptr || in.Spelling(*callee) != "Buffer")
    return;
  std::vector<const Node*> quoted;
  const auto read = [&](const Node& node) {
    if (node.kind == Kind::kString) quoted.push_back(&node);
    if (node.kind == Kind::kName && !quoted.empty() && !in.Lookup(in.Id(node)).is_bound()) {
      // The call reads them again, and tells an editor then.
      const Override<NameRecorder*> unheard(in.names, nullptr);
      for (const Node* extent : std::exchange(quoted, {}))
        in.context.symbols->EvalQuoted(extent->string(), call.span);
    }
  };
  const Node& extents = shape->kind == Kind::kKeyword ? (*shape)[1] : *shape;
  if (extents.kind != Kind::kTuple && extents.kind != Kind::kList) return;
  for (const Node& extent : extents.children())
    extent.kind == Kind::kString ? read(extent) : ForEachMention(extent, read);
}

/// The value of an annotation, which may stand in quotes.
Value EvalAnnotation(Interpreter& in, const Node& annotation) {
  if (annotation.kind == Kind::kCall && !in.is_dump && HasUnifiedTypes(in.version))
    DefineQuotedSizes(in, annotation);
  Value value = Eval(in, annotation);
  if (annotation.kind != Kind::kString || value.is_unknown() || ir::DataType::Parse(value.text()))
    return value;
  return in.context.symbols->EvalQuoted(value.text(), annotation.span);
}

/// The variable that a parameter's annotation makes, or an unknown value.
Value MakeParam(Interpreter& in, const Node& parameter) {
  const std::string_view name = in.Spelling(parameter[0]);
  if (parameter.op != syntax::Op::kPositional)
    Fail(codes::kInvalidStatement, "a prim_func takes plain parameters only");
  if (!parameter[1].present())
    Fail(codes::kInvalidStatement, "the parameter `{}` needs a type annotation", name);
  Value annotation = EvalAnnotation(in, parameter[1]);
  if (annotation.is_unknown()) return annotation;
  const auto* given = annotation.As<Var>();
  // An annotation that the host made once may serve several parameters.
  const bool is_new = given != nullptr && parameter[1].kind == Kind::kCall && given->name.empty() &&
                      !IsCaptured(in, *given);
  Ref<Var> param = is_new ? given : ir::Make<Var>(ToType(in, annotation));
  if (!is_new && param->is_buffer()) param = build::CopyBuffer(*param);
  if (Ref<Var> symbol = in.context.symbols->Find(in.Id(parameter[0]))) {
    if (symbol->ty != param->ty)
      Fail(codes::kTypeMismatch, "`{}` is already a size of type `{}`", name,
           symbol->dtype().Name());
    param = std::move(symbol);
  }
  NameOwn(in, *param, name);
  PlaceOwn(in, *param, parameter[0].span);
  return param;
}

void ReadParams(Interpreter& in, const Node& parameters, const Decorator& decorator,
                build::TirBuilder& builder) {
  const std::vector<const Node*> settings = BindSettings(in, parameters, decorator);
  for (const Node& parameter : parameters.children()) {
    if (std::ranges::count(settings, &parameter) != 0) continue;
    Value param;
    try {
      param = MakeParam(in, parameter);
    } catch (const Error& error) {
      param = in.Report(error, parameter.span);
    }
    builder.AddParam(param.is_unknown() ? ir::Make<Var>(ir::UnknownType::Get(),
                                                        std::string(in.Spelling(parameter[0])))
                                        : param.As<Var>());
    in.Bind(parameter[0], std::move(param));
  }
}

}  // namespace

Ref<ir::Type> DeclarePrimFuncResult(Interpreter& in, const Node& definition) {
  const Node& returns = definition[syntax::kReturnsPart];
  if (!returns.present()) return ir::TupleType::Void();
  try {
    return ToType(in, Eval(in, returns));
  } catch (const Error& error) {
    return ToType(in, in.Report(error, returns.span));
  }
}

Ref<ir::PrimFunc> BuildPrimFunc(Interpreter& in, const Node& definition,
                                const Decorator& decorator) {
  build::TirBuilder builder(in.version, decorator.s_tir);
  builder.is_private = decorator.is_private;
  if (decorator.persistent)
    builder.SetAttribute("tirx.persistent_kernel", ir::Make<ir::Bool>(true));
  const Interpreter::Enter enter(in, {.file = in.context.file,
                                      .scope = std::make_shared<Scope>(in.context.scope),
                                      .is_script = true,
                                      .is_host = in.context.is_host,
                                      .module = in.context.module,
                                      .tir = &builder});
  Symbols symbols(in, definition, ir::kInt32);
  in.context.symbols = &symbols;
  ReadParams(in, definition[syntax::kParametersPart], decorator, builder);
  builder.SetResult(DeclarePrimFuncResult(in, definition));
  symbols.EndSignature();
  RunTirBlock(in, definition.back());
  ir::PrimFunc function = builder.Finish(in.Spelling(definition[syntax::kNamePart]));
  function.ty = dialect::PrimFuncType(function.params, function.ret_type.get(),
                                      dialect::IsPure(function), in.version);
  return ir::Finish(std::move(function));
}

}  // namespace tvmscript::eval
