// The bridge from the binder to the table of tile primitives.

#include <algorithm>
#include <functional>

#include "../convert.h"
#include "../python/python.h"
#include "../tir/buffers.h"
#include "arguments.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/build/tir_builder.h"
#include "tvmscript/dialect/differences.h"
#include "tvmscript/dialect/tile_primitives.h"

namespace tvmscript::eval {
namespace {

using dialect::TileOperand;
using dialect::TilePrimitive;
using ir::Object;
using ir::Ref;
using ir::TensorRegion;
using Level = ir::ExecScope::Level;

const TilePrimitive& PrimitiveOf(const Builtin& builtin) {
  return static_cast<const TilePrimitive&>(*builtin.op);
}

Level LevelOf(const Builtin& builtin) {
  const std::string_view space =
      std::string_view(builtin.name).substr(2, builtin.name.rfind('.') - 2);
  for (const Level level : {Level::kCluster, Level::kCta, Level::kWarpgroup, Level::kWarp}) {
    if (dialect::NamespaceOf(level) == space) return level;
  }
  return Level::kThread;
}

bool IsTile(const Value& value) {
  const auto* var = value.As<ir::Var>();
  return var != nullptr ? var->is_buffer() : value.As<TensorRegion>() != nullptr;
}

Ref<Object> ToTile(Interpreter& in, const Value& value) {
  if (const auto* var = value.As<ir::Var>(); var != nullptr && var->is_buffer()) {
    ir::List<ir::Range> whole;
    for (const Ref<ir::Expr>& extent : var->buffer().shape) {
      const Ref<ir::Expr> zero = arith::Literal(int64_t{0});
      whole.push_back(ir::Make<ir::Range>(zero, ExtentOf(in, *zero, *extent)));
    }
    return build::Region(var, std::move(whole));
  }
  // TVM prints a region of one element without a slice.
  const auto* load = value.As<ir::TensorLoad>();
  if (IsTile(value) || (load != nullptr && (in.is_dump || load->partial())))
    return ToRegion(in, value);
  Fail(codes::kTypeMismatch, "expected a buffer or a slice of one, not {}", value.Describe());
}

Ref<Object> ToOperator(const Value& value) {
  const ir::Op* op =
      value.is_text() ? dialect::FindTilePrimitive(value.text()) : value.As<ir::Op>();
  if (op != nullptr && op->family == ir::Op::Family::kTile) return op;
  Fail(codes::kTypeMismatch, "expected the name of a tile primitive, such as `\"add\"`");
}

Ref<Object> ToLambda(const Call& call, const Value& function) {
  const auto* closure = function.As<Closure>();
  if (closure == nullptr)
    Fail(codes::kTypeMismatch, "expected a lambda, not {}", function.Describe());
  ir::List<ir::Var> vars;
  for (const std::string_view name : closure->ParameterNames())
    vars.push_back(ir::Make<ir::Var>(ir::PrimType::Get(ir::kInt32), std::string(name)));
  if (vars.size() != closure->parameters().children().size())
    Fail(codes::kUnsupported, "only a lambda with one plain parameter for each index is modelled");
  Value holds = Invoke(call.in, function, std::vector<Value>(vars.begin(), vars.end()), call.span);
  return ir::Make<ir::LambdaExpr>(std::move(vars), ToExpr(call.in, std::move(holds)));
}

/// TVM would wrap any other Python object, but could not print it.
Ref<Object> ToSetting(Interpreter& in, const Value& value) {
  try {
    return Box(in, value);
  } catch (const Error& error) {
    if (error.code() != codes::kTypeMismatch) throw;
    Fail(codes::kUnsupported, "{}", error.what());
  }
}

Ref<Object> ToOperand(const Call& call, const TileOperand& operand, const Value& value) {
  Interpreter& in = call.in;
  if (value.is_unknown()) return ToExpr(in, value);
  if (operand.type == "in" || operand.type == "out" || (operand.type == "either" && IsTile(value)))
    return ToTile(in, value);
  if (operand.type == "op") return ToOperator(value);
  if (operand.type == "lambda") return ToLambda(call, value);
  if (operand.type == "axes" && value.As<Sequence>() == nullptr)
    return Box(in, Value::Tuple({value}));
  if (value.is_float()) return arith::FloatImm(ir::kFloat32, value.real());
  return ToSetting(in, value);
}

/// Fills in the defaults that are other operands, and returns how many operands the call holds.
size_t CompleteOperands(Call& call) {
  const std::vector<dialect::Parameter> written =
      dialect::ParseSignature(PrimitiveOf(call.builtin).signature);
  // The regions that may be left out go together.
  const dialect::Parameter* given = nullptr;
  const dialect::Parameter* missing = nullptr;
  size_t count = written.size();
  for (size_t i = 0; i < written.size(); ++i) {
    if (written[i].fallback == "dst" && call[i].is_none()) call[i] = call[0];
    if (written[i].fallback != "None" || written[i].type != "in") continue;
    if (call[i].is_none()) {
      missing = &written[i];
      --count;
    } else if (!call[i].is_unknown()) {
      given = &written[i];
    }
  }
  if (given != nullptr && missing != nullptr)
    Fail(codes::kInvalidCall, "`{}` needs `{}` too", given->name, missing->name);
  // An unknown one beside one that is left out can only be `None`.
  return count;
}

std::string Described(const dialect::Shape& extents) {
  std::string text;
  for (const Ref<ir::Expr>& extent : extents) {
    const auto* constant = extent.As<ir::IntImm>();
    text +=
        (text.empty() ? "" : ", ") + (constant != nullptr ? std::to_string(constant->value) : "?");
  }
  return "(" + text + (extents.size() == 1 ? ",)" : ")");
}

bool Differ(const Ref<ir::Expr>& one, const Ref<ir::Expr>& other) {
  return one->Is<ir::IntImm>() && other->Is<ir::IntImm>() &&
         !ir::IsConstant(*one, other->To<ir::IntImm>().value);
}

/// TMA only needs as many bits on either side; any other copy needs the same extents. That 0.25
/// does not check this is no sign of an older script, so the error is not a `kTypeMismatch`.
void CheckCopy(const ir::TilePrimitiveCall& copy) {
  const auto* to = copy.args[0].As<TensorRegion>();
  const auto* from = copy.args[1].As<TensorRegion>();
  if (to == nullptr || from == nullptr || to->partial() || from->partial()) return;
  const dialect::Shape written = dialect::SqueezedExtents(*to);
  const dialect::Shape read = dialect::SqueezedExtents(*from);
  const std::string_view dispatch = copy.dispatch ? std::string_view(copy.dispatch->value) : "";
  if (dispatch == "tma_auto" || dispatch == "tma_explicit") {
    const auto bits = [](const TensorRegion& region, dialect::Shape extents) {
      extents.insert(extents.begin(),
                     ir::IntImm::Get(ir::kInt64, region.source->buffer().dtype->dtype.bits));
      return dialect::Volume(extents);
    };
    const bool gathers = copy.config && copy.config->Find("gather4") != nullptr;
    if (gathers || !Differ(bits(*to, written), bits(*from, read))) return;
  } else if (std::ranges::equal(written, read, std::not_fn(Differ))) {
    return;
  }
  Fail(codes::kIllFormed, "this copies a region of {} into one of {}", Described(read),
       Described(written));
}

Value CallPrimitive(Call& call) {
  const TilePrimitive& primitive = PrimitiveOf(call.builtin);
  ir::TilePrimitiveCall tile;
  tile.op = &primitive;
  tile.scope = ir::Make<ir::ExecScope>(LevelOf(call.builtin));
  for (const TileOperand& operand : dialect::OperandsOf(primitive, CompleteOperands(call))) {
    try {
      tile.args.push_back(ToOperand(call, operand, call[operand.position]));
    } catch (const Error& error) {
      if (error.code() != codes::kTypeMismatch) throw;
      throw Error(error.code(),
                  fmt::format("`{}` of `{}`: {}", operand.name, call.builtin.name, error.what()),
                  call.in.Own(call.slots[operand.position].span));
    }
  }
  if (const auto* workspace = call["workspace"].As<ir::Map>();
      workspace != nullptr && workspace->size() != 0)
    tile.workspace = workspace;
  if (!call["dispatch"].is_none())
    tile.dispatch = ir::Make<ir::String>(std::string(call["dispatch"].text()));
  if (const auto* config = call["config"].As<Dict>();
      config != nullptr && !config->entries.empty()) {
    if (config->Find(Value::Text("scope")) != nullptr)
      Fail(codes::kInvalidCall, "the scope is part of the name, as in `T.warp.{}`", primitive.name);
    tile.config = ToSetting(call.in, call["config"]).As<ir::Map>();
  }
  if (primitive.copies() && ChecksTileCopies(call.in.version)) CheckCopy(tile);
  call.tir().Emit(ir::Finish(std::move(tile)), call.in.Own(call.span));
  return Value::None();
}

/// TVM prints the operands as a call holds them, and an only source that is the destination not at
/// all.
Value CallAsPrinted(Call& call) {
  const TilePrimitive& primitive = PrimitiveOf(call.builtin);
  const std::vector<Value>& given = call.Rest(0);
  const std::vector<dialect::Parameter> written = dialect::ParseSignature(primitive.signature);
  const std::vector<TileOperand> held = dialect::OperandsOf(primitive, given.size());
  Arguments arguments;
  arguments.span = call.span;
  bool by_name = false;
  for (size_t i = 0; i < given.size(); ++i) {
    const bool is_moved = held.size() == given.size() && held[i].position != i;
    by_name = by_name || (is_moved && (given[i].is_number() || given[i].As<Sequence>() != nullptr));
    arguments.items.push_back({by_name ? held[i].name : "", given[i], call.span});
  }
  const Dict& keywords = *call[1].As<Dict>();
  if (given.size() == 1 && written.size() == 2 && written[1].type == "in" &&
      keywords.Find(Value::Text(written[1].name)) == nullptr)
    arguments.items.push_back({"", given[0], call.span});
  for (const auto& [name, value] : keywords.entries)
    arguments.items.push_back({name.text(), value, call.span});
  return InvokeBuiltin(call.in, *call.builtin.forwards_to, arguments);
}

}  // namespace

Value FindTileCall(Interpreter& in, std::string_view space, std::string_view name) {
  const TilePrimitive* primitive = dialect::FindTilePrimitive(name);
  if (primitive == nullptr) return {};
  std::string signature;
  for (const dialect::Parameter& operand : dialect::ParseSignature(primitive->signature)) {
    signature += fmt::format("{}{}: any{}{}", signature.empty() ? "" : ", ", operand.name,
                             operand.required() ? "" : " = ", operand.fallback);
  }
  if (!primitive->signature.ends_with(": lambda"))
    signature += ", workspace: dict = None, dispatch: str = None, **config: any";
  const std::string path = fmt::format("T.{}.{}", space, name);
  Builtin& builtin =
      in.library().Prepare(path, in.Keep(std::move(signature)).text(), CallPrimitive);
  builtin.op = primitive;
  if (!in.is_dump) return Value::Of(builtin);
  Builtin& outer = in.library().Prepare(path, "*args: any, **keywords: any", CallAsPrinted);
  outer.op = primitive;
  outer.forwards_to = &builtin;
  return Value::Of(outer);
}

}  // namespace tvmscript::eval
