// The expressions of Relax other than calls, and its constants.

#include <algorithm>

#include "buffer.h"
#include "relax_parts.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/differences.h"
#include "tvmscript/dialect/tensors.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/json/graph.h"

namespace tvmscript::print {
namespace {

/// Above this many elements, the table is shorter and quicker to read than nested lists.
constexpr size_t kMostElementsInPlace = 4096;
constexpr size_t kMostDimensionsInPlace = 32;

std::string_view ConstantKey(dialect::Version version) {
  return HasGenericConstants(version) ? "ir.GenericConst" : "relax.expr.Constant";
}

bool PrintsInPlace(const Printer& p, const ir::Tensor& tensor) {
  if (!dialect::HasNumbers(tensor.dtype)) return false;
  if (tensor.shape.empty()) return true;
  const size_t count = dialect::ElementCount(tensor);
  // Lists cannot tell the sizes that follow a zero.
  if (count == 0 && tensor.shape.size() > 1) return false;
  return !p.options.show_meta && count <= kMostElementsInPlace &&
         tensor.shape.size() <= kMostDimensionsInPlace;
}

/// Writes the part of shape `shape` that starts at `index`, and moves `index` past it.
void PrintElements(Printer& p, const ir::Tensor& tensor, std::span<const int64_t> shape,
                   size_t& index) {
  if (!shape.empty()) {
    p.out << '[';
    for (int64_t i = 0; i < shape[0]; ++i) {
      if (i != 0) p.out << ", ";
      PrintElements(p, tensor, shape.subspan(1), index);
    }
    p.out << ']';
  } else if (const dialect::Number number = dialect::ReadElement(tensor, index++);
             tensor.dtype.is_bool()) {
    p.out.Boolean(std::get<int64_t>(number) != 0);
  } else {
    std::visit([&](auto value) { p.out << value; }, number);
  }
}

void PrintTableEntry(Printer& p, const ir::GenericConst& constant) {
  const auto [entry, is_new] = p.metadata_indices.try_emplace(&constant, p.metadata.size());
  if (is_new) p.metadata.emplace_back(&constant);
  (p.Bare("metadata") << '[').Quoted(ConstantKey(p.version))
      << "][" << uint64_t{entry->second} << ']';
}

void PrintExternFunc(Printer& p, const ir::ExternFunc& function) {
  p.R("ExternFunc(").Quoted(function.global_symbol);
  const auto* type = function.ty.As<ir::FuncType>();
  if (type != nullptr && (!type->opaque || type->purity || !type->ret->Is<ir::AnyType>())) {
    p.out << ", ";
    PrintRelaxType(p, *type);
  }
  p.out << ')';
}

/// False for the expressions that only TIR's rules can print.
bool PrintCompound(Printer& p, const ir::Expr& expr) {
  if (const auto* tuple = expr.As<ir::Tuple>()) {
    if (tuple->fields.empty()) p.R("tuple");
    Parenthesized(p.out, tuple->fields, [&](const auto& field) { PrintRelaxExpr(p, *field); });
  } else if (const auto* item = expr.As<ir::TupleGetItem>()) {
    PrintRelaxExpr(p, *item->tuple_value);
    p.out << '[' << item->index << ']';
  } else if (const auto* shape = expr.As<ir::ShapeExpr>()) {
    Bracketed(p.R("shape("), shape->values(), [&](const auto& size) { PrintSize(p, *size); });
    p.out << ')';
  } else if (const auto* scalar = expr.As<ir::PrimValue>()) {
    p.R("prim_value(");
    PrintExpr(p, *scalar->value);
    p.out << ')';
  } else if (const auto* text = expr.As<ir::StringImm>()) {
    p.R("str(").Quoted(text->value) << ')';
  } else {
    return false;
  }
  return true;
}

void PrintConstant(Printer& p, const ir::GenericConst& constant) {
  if (const auto* dtype = constant.value.As<ir::DataTypeValue>()) {
    p.R("dtype(");
    PrintDType(p, dtype->value);
    p.out << ')';
    return;
  }
  if (const auto* region = constant.value.As<ir::TensorRegion>()) {
    const auto is_one = [](const auto& range) { return ir::IsConstant(*range->extent, 1); };
    return PrintRegion(p, *region, std::ranges::all_of(region->region, is_one));
  }
  if (StandsInTable(p, constant)) return PrintTableEntry(p, constant);
  const auto* tensor = constant.value.As<ir::Tensor>();
  const bool is_distributed = constant.ty.As<ir::DTensorType>() != nullptr;
  p.R(is_distributed ? "dist.const(" : "const(");
  size_t index = 0;
  PrintElements(p, *tensor, tensor->shape, index);
  p.out << ", ";
  is_distributed ? PrintRelaxType(p, *constant.ty) : PrintDType(p, tensor->dtype);
  p.out << ')';
}

}  // namespace

bool StandsInTable(const Printer& p, const ir::Expr& expr) {
  const auto* constant = expr.As<ir::GenericConst>();
  if (constant == nullptr) return expr.Is<ir::OmittedMetadata>();
  const auto* tensor = constant->value.As<ir::Tensor>();
  return tensor != nullptr ? !PrintsInPlace(p, *tensor)
                           : !constant->value->Is<ir::DataTypeValue>() &&
                                 !constant->value->Is<ir::TensorRegion>();
}

void PrintRelaxExpr(Printer& p, const ir::Expr& expr) {
  if (expr.Is<ir::Var>()) return PrintExpr(p, expr);
  if (const auto* call = expr.As<ir::Call>()) {
    const auto* op = call->op.As<ir::Op>();
    return op != nullptr && op->family == ir::Op::Family::kTir ? PrintExpr(p, expr)
                                                               : PrintRelaxCall(p, *call);
  }
  if (const auto* global = expr.As<ir::GlobalVar>()) return PrintRelaxGlobal(p, *global);
  if (const auto* constant = expr.As<ir::GenericConst>()) return PrintConstant(p, *constant);
  if (const auto* external = expr.As<ir::ExternFunc>()) return PrintExternFunc(p, *external);
  if (PrintCompound(p, expr)) return;
  if (expr.kind() > ir::Kind::kTensorLoad && !expr.Is<ir::OmittedMetadata>()) {
    Fail(codes::kUnsupported, "a `{}` cannot be printed inside an expression",
         ir::KindName(expr.kind()));
  }
  PrintExpr(p, expr);
}

std::string MetadataTable(const Printer& p) {
  if (p.metadata.empty()) return {};
  if (p.needs.omitted_metadata) {
    Fail(codes::kUnsupported,
         "a `metadata` table cannot be written while some of its entries are missing");
  }
  ir::Map table;
  table.Set(ConstantKey(p.version), ir::Make<ir::Array>(p.metadata));
  std::string text = R"(metadata = tvm.ir.load_json(""")";
  json::WriteGraph(*ir::Finish(std::move(table)), p.version, [&](std::string_view piece) {
    for (const char c : piece) {
      if (c == '"' || c == '\\') text += '\\';
      text += c;
    }
  });
  return text + "\"\"\")\n";
}

}  // namespace tvmscript::print
