// The built-ins that make buffers.

#include <algorithm>
#include <array>

#include "../convert.h"
#include "../symbols.h"
#include "../tirx/tirx.h"
#include "../traversal.h"
#include "buffers.h"
#include "frames.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/counts.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/tensors.h"
#include "tvmscript/dialect/views.h"

namespace tvmscript::eval {
namespace {

using build::BufferSpec;
using dialect::Since;
using dialect::Until;
using dialect::Version;
using ir::Expr;
using ir::List;
using ir::Ref;
using ir::Var;

/// From 0.26 on, an extent in quotes in a signature is an expression that may define symbols.
List<Expr> ShapeOf(const Call& call, const Value& shape) {
  Symbols* symbols = call.in.context.symbols;
  const bool unquotes =
      symbols != nullptr && symbols->in_signature() && HasUnifiedTypes(call.in.version);
  List<Expr> extents;
  const Value given = Frozen(shape);
  extents.reserve(ItemsOf(given).size());
  for (const Value& extent : ItemsOf(given)) {
    extents.push_back(ToExpr(call.in, unquotes && extent.is_text()
                                          ? symbols->EvalQuoted(extent.text(), call.span)
                                          : extent));
  }
  return extents;
}

/// A stride in quotes is a new variable of that name.
List<Expr> StridesOf(const Call& call, ir::DataType dtype) {
  List<Expr> strides;
  const Value& given = call["strides"];
  if (given.is_none()) return strides;
  for (const Value& stride : ItemsOf(given)) {
    strides.push_back(stride.is_text()
                          ? ir::Make<Var>(ir::PrimType::Get(dtype), std::string(stride.text()))
                          : ToExpr(call.in, stride));
    if (HasUnifiedTypes(call.in.version) && strides.back()->ty.As<ir::PointerType>() != nullptr)
      Fail(codes::kTypeMismatch, "a stride is an integer, not a pointer");
  }
  return strides;
}

/// In elements, or null.
Ref<Expr> OffsetOf(const Call& call, ir::DataType dtype) {
  Ref<Expr> bytes = Call::Expr(call["byte_offset"]);
  if (!bytes) return Call::Expr(call["elem_offset"]);
  if (dtype.is_unknown()) return ToExpr(call.in, Interpreter::StillUnknown());
  Ref<Expr> bits =
      arith::ApplyAsPython(ir::Kind::kMul, std::move(bytes), arith::Literal(int64_t{8}));
  return arith::ApplyAsPython(ir::Kind::kFloorDiv, std::move(bits),
                              arith::Literal(int64_t{dtype.bits}));
}

/// Until 0.25, a plain `T.handle` is no pointer.
void CheckData(const Interpreter& in, const Expr* data) {
  if (data == nullptr || data->partial() || !data->dtype().is_handle()) return;
  if (data->Is<ir::StringImm>())
    Fail(codes::kTypeMismatch, "a buffer's `data` is a pointer, not a string; write `scope=`");
  if (RejectsPrintedForms(in) && data->Is<Var>() && !data->ty->Is<ir::PointerType>())
    Fail(codes::kTypeMismatch, "a buffer's `data` needs a type such as `T.handle(\"float32\")`");
}

/// Reads whichever of the usual parameters the built-in has.
BufferSpec SpecOf(const Call& call, List<Expr> shape) {
  BufferSpec spec;
  spec.shape = std::move(shape);
  spec.dtype = call["dtype"].dtype();
  spec.data = Call::Expr(call["data"]);
  CheckData(call.in, spec.data.get());
  // TVM makes an `int32` outside `T.match_buffer`, but it prints strides that follow the shape.
  const bool follows_shape =
      !spec.shape.empty() && (call.in.is_dump || call.builtin.name == "T.match_buffer");
  spec.strides = StridesOf(call, follows_shape ? spec.shape[0]->dtype() : ir::kInt32);
  spec.elem_offset = OffsetOf(call, spec.dtype);
  spec.scope = call["scope"].text();
  spec.align = call["align"].integer();
  spec.offset_factor = call["offset_factor"].integer();
  if (HasMutableScalars(call.in.version)) {
    spec.layout = ToLayout(call.in, call["layout"], spec.shape, spec.scope);
    spec.allocated_addr = Call::Exprs(call["allocated_addr"]);
  }
  if (!HasUnifiedTypes(call.in.version)) {
    spec.auto_broadcast = call["buffer_type"].is_text() && call["buffer_type"].text() == "auto";
    spec.axis_separators = Call::Exprs(call["axis_separators"]);
  }
  return spec;
}

BufferSpec SpecOf(const Call& call) { return SpecOf(call, ShapeOf(call, call["shape"])); }

/// With `typed`, plain numbers become constants, as TVM's script functions make them. A dump tells
/// `True` and `1.0` from those constants, so there only integers do.
Ref<ir::Map> AnnotationsOf(const Call& call, bool typed) {
  const auto* given = call["annotations"].As<ir::Map>();
  if (given == nullptr || given->size() == 0) return nullptr;
  ir::Map annotations = *given;
  for (Ref<ir::Object>& value : annotations.values) {
    if (!typed || !value) continue;
    if (call.in.is_dump ? value->Is<ir::Int>() : value->kind() <= ir::Kind::kFloat)
      value = ToExpr(call.in, Unbox(call.in, value.get()));
  }
  return ir::Finish(std::move(annotations));
}

Value NewBuffer(Call& call) {
  return Declared(call.in, build::MakeBuffer(SpecOf(call), call.in.version));
}

Value MatchBuffer(Call& call) {
  const auto* handle = call[0].As<Var>();
  const Ref<ir::TensorRegion> region = handle == nullptr ? ToRegion(call.in, call[0]) : nullptr;
  List<Expr> shape;
  if (!call[1].is_none()) {
    shape = ShapeOf(call, call[1]);
  } else if (region) {
    for (const Ref<ir::Range>& range : region->region) shape.push_back(range->extent);
    call[2] = Value::DType(region->source->buffer().dtype->dtype);
  } else {
    Fail(codes::kInvalidCall, "`T.match_buffer` needs a shape for a handle");
  }
  Ref<Var> buffer = build::MakeBuffer(SpecOf(call, std::move(shape)), call.in.version);
  if (region) {
    call.tir().MatchInBlock(build::MatchRegion(buffer, region));
  } else if (!call.in.context.may_not_run || call.tir().HasParam(handle->name)) {
    // Each branch of an unknown condition may match the same handle.
    call.tir().MatchParam(*handle, buffer);
  }
  return buffer;
}

Value AllocateBuffer(Call& call) {
  Ref<Var> buffer = build::MakeBuffer(SpecOf(call), call.in.version);
  return Flat(call, {ir::Make<ir::AllocBuffer>(buffer, AnnotationsOf(call, true))}, buffer);
}

Value AllocateInBlock(Call& call) {
  if (!call.tir().s_tir()) return AllocateBuffer(call);
  Ref<Var> buffer = build::MakeBuffer(SpecOf(call), call.in.version);
  call.tir().AllocateInBlock(buffer);
  return buffer;
}

/// A buffer in tensor memory has an address and no pointer; in the usual scopes it is the reverse.
void CheckAddress(const BufferSpec& spec) {
  constexpr std::array<std::string_view, 5> kUsual{"", "global", "shared", "shared.dyn", "local"};
  if (spec.scope == "tmem" && (spec.data || spec.allocated_addr.size() != 1))
    Fail(codes::kInvalidCall,
         "a buffer in `tmem` is declared with one `allocated_addr`, and no `data`");
  if (!spec.allocated_addr.empty() && std::ranges::count(kUsual, spec.scope) != 0)
    Fail(codes::kInvalidCall, "a buffer in `{}` cannot be declared with an `allocated_addr`",
         spec.scope);
}

Value DeclareBuffer(Call& call) {
  BufferSpec spec = SpecOf(call);
  if (HasMutableScalars(call.in.version)) CheckAddress(spec);
  Ref<Expr> data = spec.data;
  const Ref<Var> buffer = build::MakeBuffer(std::move(spec), call.in.version);
  const ir::BufferType& type = buffer->buffer();
  if (dialect::IsInTensorMemory(type)) data = TensorMemoryPointer(type);
  if (data) return Flat(call, {ir::Make<ir::DeclBuffer>(buffer, std::move(data))}, buffer);
  if (HasFlatStatements(call.in.version))
    return Flat(call, {ir::Make<ir::AllocBuffer>(buffer)}, buffer);
  return Flat(
      call,
      {ir::Make<ir::Allocate>(type.data, type.dtype, type.shape, ir::IntImm::Get(ir::kBool, 1)),
       ir::Make<ir::DeclBuffer>(buffer, type.data)},
      buffer);
}

BufferSpec ScalarSpec(ir::DataType dtype, std::string_view scope) {
  BufferSpec spec{
      .shape = {ir::IntImm::Get(ir::kInt32, 1)}, .dtype = dtype, .scope = std::string(scope)};
  spec.layout = dialect::DefaultLayout(spec.shape);
  return spec;
}

Value NewScalar(Call& call) {
  static_cast<void>(call.tir());
  return build::ScalarElement(AllocateScalar(call.in, call[0].dtype(), call[1].text(), call.span));
}

Value DeclareScalar(Call& call) {
  BufferSpec spec = ScalarSpec(call[0].dtype(), call[2].text());
  const Ref<Expr> data = spec.data = call.Expr(1);
  spec.elem_offset = OffsetOf(call, spec.dtype);
  const Ref<Var> scalar = build::MakeBuffer(std::move(spec), call.in.version);
  return Flat(call, {ir::Make<ir::DeclBuffer>(scalar, data)}, build::ScalarElement(scalar));
}

Ref<Var> NewPointer(ir::DataType dtype, std::string_view scope) {
  return ir::Make<Var>(ir::Make<ir::PointerType>(ir::PrimType::Get(dtype), std::string(scope)));
}

Value AllocateMemory(Call& call) {
  const Ref<Var> pointer = NewPointer(call[1].dtype(), call[2].text());
  return Flat(call,
              {ir::Make<ir::Allocate>(pointer, ir::PrimType::Get(call[1].dtype()), call.Exprs(0),
                                      call.Expr(3), AnnotationsOf(call, false))},
              pointer);
}

Value AllocateConstant(Call& call) {
  if (call[1].dtype().is_unknown()) return Interpreter::StillUnknown();
  ir::Tensor data;
  data.dtype = call[1].dtype();
  for (const Value& number : ItemsOf(call[0])) dialect::AppendElement(data, ToElement(number));
  data.shape = {static_cast<int64_t>(ItemsOf(call[0]).size())};
  const Ref<Var> pointer = NewPointer(data.dtype, "");
  return Flat(call,
              {ir::Make<ir::AllocateConst>(pointer, ir::Finish(std::move(data)), call.Exprs(2),
                                           AnnotationsOf(call, false))},
              pointer);
}

Value Realize(Call& call) {
  ir::BufferRealize realize;
  realize.region = ToRegion(call.in, call[0]);
  realize.storage_scope = call[1].text();
  realize.condition = call.Expr(2);
  return Framed(call, std::move(realize));
}

Value StoreByCall(Call& call) {
  const Var& buffer = ToBuffer(call[0]);
  call.tir().Emit(build::Store(&buffer, call.Expr(1), ToIndices(call.in, buffer, ItemsOf(call[2])),
                               Call::Expr(call["predicate"])),
                  call.in.Own(call.span));
  return Value::None();
}

Value LoadByCall(Call& call) {
  return build::Load(&ToBuffer(call[0]), call.Exprs(1), Call::Expr(call["predicate"]));
}

// A signature is one string, so the parts that many share are macros.
#define HEAD \
  "dtype: dtype = 'float32', data: expr = None, strides = None, elem_offset: expr = None, "
#define BYTES "byte_offset: expr = None, "
#define PLACE(scope) "scope: str = '" scope "', align: int = 0, offset_factor: int = 0, "
#define OLD_TAIL "buffer_type: str = '', axis_separators: exprs = None"
#define BOTH_TAILS OLD_TAIL ", " TAIL
#define TAIL "layout = 'default', allocated_addr: exprs = None"
#define ALLOCATION(scope, tail) "shape, " HEAD BYTES PLACE(scope) tail ", annotations: dict = None"

constexpr dialect::Versions kOld = Until(Version::k24);
constexpr dialect::Versions kNew = Since(Version::k25);
constexpr dialect::Versions k23 = Until(Version::k23);
constexpr dialect::Versions k24{Version::k24, Version::k24};
constexpr dialect::Versions k25{Version::k25, Version::k25};
constexpr dialect::Versions kUnified = Since(Version::k26);
constexpr std::string_view kOldBuffer = "shape, " HEAD PLACE("global") OLD_TAIL;
constexpr std::string_view kBuffer25 = "shape, " HEAD BYTES PLACE("global") BOTH_TAILS;
constexpr std::string_view kNewBuffer = "shape, " HEAD BYTES PLACE("global") TAIL;

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"T.Buffer", kOldBuffer, NewBuffer, kOld},
    {"T.Buffer", kBuffer25, NewBuffer, k25},
    {"T.Buffer", kNewBuffer, NewBuffer, kUnified},
    {"T.buffer", kOldBuffer, NewBuffer, kOld},
    {"T.buffer", "shape, " HEAD BYTES PLACE("global") BOTH_TAILS ", buffer_name: str = ''",
     NewBuffer, k25},
    {"T.buffer", "shape, " HEAD BYTES PLACE("global") TAIL ", buffer_name: str = ''", NewBuffer,
     kUnified},
    {"T.buffer_decl", kOldBuffer, NewBuffer, kOld},
    {"T.buffer_decl", kBuffer25, NewBuffer, k25},
    {"T.buffer_decl", kNewBuffer, NewBuffer, kUnified},
    {"T.decl_buffer", kOldBuffer, DeclareBuffer, kOld},
    {"T.decl_buffer", kBuffer25, DeclareBuffer, k25},
    {"T.decl_buffer", kNewBuffer, DeclareBuffer, kUnified},
    {"T.match_buffer", "param, shape = None, " HEAD PLACE("global") OLD_TAIL, MatchBuffer, kOld},
    {"T.match_buffer", "param, shape = None, " HEAD PLACE("global") OLD_TAIL ", layout = 'default'",
     MatchBuffer, k25},
    {"T.match_buffer", "param, shape = None, " HEAD PLACE("global") "layout = 'default'",
     MatchBuffer, kUnified},
    {"T.alloc_buffer", kOldBuffer, AllocateInBlock, k23},
    {"T.alloc_buffer",
     "shape, dtype: dtype = 'float32', scope: str = 'global', annotations: dict = None",
     AllocateBuffer, k24},
    {"T.alloc_buffer", ALLOCATION("global", BOTH_TAILS), AllocateBuffer, k25},
    {"T.alloc_buffer", ALLOCATION("global", TAIL), AllocateBuffer, kUnified},
    {"T.alloc_local", ALLOCATION("local", BOTH_TAILS), AllocateBuffer, k25},
    {"T.alloc_local", ALLOCATION("local", TAIL), AllocateBuffer, kUnified},
    {"T.alloc_shared", ALLOCATION("shared", BOTH_TAILS), AllocateBuffer, k25},
    {"T.alloc_shared", ALLOCATION("shared", TAIL), AllocateBuffer, kUnified},
    {"T.smem", ALLOCATION("shared", BOTH_TAILS), AllocateBuffer, k25},
    {"T.smem", ALLOCATION("shared", TAIL), AllocateBuffer, kUnified},
    {"T.tmem", ALLOCATION("tmem", BOTH_TAILS), AllocateBuffer, k25},
    {"T.tmem", ALLOCATION("tmem", TAIL), AllocateBuffer, kUnified},
    {"T.sblock_alloc_buffer", kOldBuffer, AllocateInBlock, k24},
    {"T.sblock_alloc_buffer", "shape, " HEAD PLACE("global") BOTH_TAILS, AllocateInBlock, k25},
    {"T.sblock_alloc_buffer", "shape, " HEAD PLACE("global") TAIL, AllocateInBlock, kUnified},
    {"T.alloc_scalar", "dtype: dtype = 'float32', scope: str = 'global'", NewScalar, kNew},
    {"T.local_scalar", "dtype: dtype = 'float32', *, scope: str = 'local'", NewScalar, kNew},
    {"T.shared_scalar", "dtype: dtype = 'float32', *, scope: str = 'shared'", NewScalar, kNew},
    {"T.decl_scalar",
     "dtype: dtype, data: expr, scope: str, elem_offset: expr = None, byte_offset: expr = None",
     DeclareScalar, kNew},
    {"T.allocate",
     "extents: exprs, dtype: dtype, scope: str = 'global', condition: expr = True, annotations: "
     "dict = None",
     AllocateMemory, k23},
    {"T.allocate_const", "data: known, dtype: dtype, extents: exprs, annotations: dict = None",
     AllocateConstant, k23},
    {"T.realize", "buffer_slice, storage_scope: str, condition: expr = True", Realize, k23},
    {"T.buffer_store", "buffer, value: expr, indices, predicate: expr = None", StoreByCall,
     Until(Version::k26)},
    {"T.buffer_store", "buffer, value: expr, indices", StoreByCall, Since(Version::k27)},
    {"T.BufferLoad", "buffer, indices: exprs, predicate: expr = None, *, span = None", LoadByCall,
     Until(Version::k26)},
    {"T.BufferLoad", "buffer, indices: exprs, *, span = None", LoadByCall, Since(Version::k27)},
});

#undef HEAD
#undef BYTES
#undef PLACE
#undef OLD_TAIL
#undef TAIL
#undef BOTH_TAILS
#undef ALLOCATION

}  // namespace

std::span<const BuiltinRow> TirBufferBuiltins() { return kRows; }

bool HasDefaultLayouts(const Interpreter& in) {
  return HasMutableScalars(in.version) && (in.context.tir == nullptr || !in.context.tir->s_tir());
}

Ref<Var> Allocate(Interpreter& in, BufferSpec spec, Span span) {
  if (!spec.layout && HasDefaultLayouts(in)) spec.layout = dialect::DefaultLayout(spec.shape);
  Ref<Var> buffer = build::MakeBuffer(std::move(spec), in.version);
  Emit(in, ir::Make<ir::AllocBuffer>(buffer), span);
  return buffer;
}

Ref<Var> AllocateScalar(Interpreter& in, ir::DataType dtype, std::string_view scope, Span span) {
  return Allocate(in, ScalarSpec(dtype, scope), span);
}

}  // namespace tvmscript::eval
