#include "intrinsic.h"

#include "buffer.h"
#include "expr.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/ptx.h"

namespace tvmscript::print {
namespace {

using dialect::Intrinsic;
using Result = Intrinsic::Result;

constexpr std::string_view kOffsetAddress = "ptx.addr";

/// The type of a call, where it is an argument.
void PrintResultType(Printer& p, const ir::Type& type) {
  if (const auto* prim = type.As<ir::PrimType>()) return PrintDType(p, prim->dtype);
  PrintType(p, type);
  p.out << (IsHandle(type, p.version) ? "().ty" : ".ty");
}

/// The one spelling that can give any call any type.
void PrintCallByName(Printer& p, const ir::Call& call, const Intrinsic& intrinsic) {
  p.T("call_intrin(");
  PrintResultType(p, *call.ty);
  (p.out << ", ").Quoted(RegisteredName(intrinsic, p.version));
  for (const ir::Ref<ir::Expr>& arg : call.args) {
    p.out << ", ";
    PrintExpr(p, *arg);
  }
  p.out << ')';
}

bool HasType(const ir::Call& call, ir::DataType dtype) {
  return call.ty.get() == ir::PrimType::Get(dtype);
}

void PrintInstruction(Printer& p, const ir::Call& call, const dialect::PtxForm& form) {
  const bool reads_back =
      p.options.imports ? IsPtxTextExact(call, form) : HasPtxModifiers(call, form);
  if (!reads_back) return PrintCallByName(p, call, form);
  p.T("ptx.") << dialect::PtxAttribute(form.mnemonic) << '(';
  Join(p.out, call.args, [&](const ir::Ref<ir::Expr>& arg) {
    const auto* address = arg.As<ir::Call>();
    if (address == nullptr || !address->Calls(ir::Op::Family::kTir, kOffsetAddress))
      return PrintExpr(p, *arg);
    p.T(kOffsetAddress) << '(';
    PrintExprs(p, address->args);
    p.out << ')';
  });
  p.out << ')';
}

/// `T.cuda.func_call`, whose last operand is the function's source.
void PrintFunctionCall(Printer& p, const ir::Call& call, const Intrinsic& intrinsic) {
  if (call.args.size() < 2) return PrintCallByName(p, call, intrinsic);
  p.T(intrinsic.name) << '(';
  for (const ir::Ref<ir::Expr>& arg : call.args) {
    const bool is_source = &arg == &call.args.back();
    if (is_source) p.out << "source_code=";
    PrintExpr(p, *arg);
    if (!is_source) p.out << ", ";
  }
  const auto* lazy = call.attrs ? call.attrs->fields->Find("lazy_args") : nullptr;
  if (const auto* indices = lazy != nullptr ? lazy->As<ir::Array>() : nullptr) {
    p.out << ", lazy_args=";
    Parenthesized(p.out, indices->items, [&](const auto& index) { PrintValue(p, index.get()); });
  }
  if (!HasType(call, ir::DataType::Void())) {
    p.out << ", return_type=";
    PrintResultType(p, *call.ty);
  }
  p.out << ')';
}

}  // namespace

void PrintIntrinsicCall(Printer& p, const ir::Call& call, const Intrinsic& intrinsic) {
  if (const ir::Var* buffer = dialect::OwnerOf(call)) {
    PrintBuffer(p, *buffer);
    p.out << ".data";
    return;
  }
  if (HasUnusualType(call, intrinsic, p.version)) return PrintCallByName(p, call, intrinsic);
  if (intrinsic.nature == Intrinsic::Nature::kInstruction)
    return PrintInstruction(p, call, static_cast<const dialect::PtxForm&>(intrinsic));
  // TVM's script function gives something that only an instruction takes.
  if (p.options.imports && intrinsic.name == kOffsetAddress)
    return PrintCallByName(p, call, intrinsic);
  if (intrinsic.name == "cuda.func_call") return PrintFunctionCall(p, call, intrinsic);
  Comma comma;
  p.T(intrinsic.name) << '(';
  if (intrinsic.result == Result::kLeadingType ||
      (intrinsic.result == Result::kOptionalType && !HasType(call, intrinsic.dtype))) {
    p.out << comma;
    PrintResultType(p, *call.ty);
  }
  for (const ir::Ref<ir::Expr>& arg : call.args) {
    p.out << comma;
    PrintExpr(p, *arg);
  }
  if (intrinsic.result == Result::kTrailingType) {
    p.out << comma;
    PrintResultType(p, *call.ty);
  }
  for (size_t i = 0; call.attrs && i < call.attrs->fields->size(); ++i) {
    p.out << comma;
    PrintKeyword(p, call.attrs->fields->keys[i]->value, call.attrs->fields->values[i].get());
  }
  if (call.attrs && intrinsic.nature == Intrinsic::Nature::kGeneral) {
    p.out << comma << "ret_ty=";
    PrintResultType(p, *call.ty);
  }
  p.out << ')';
}

}  // namespace tvmscript::print
