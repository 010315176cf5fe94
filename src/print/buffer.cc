#include "buffer.h"

#include "expr.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/differences.h"
#include "tvmscript/dialect/views.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::print {
namespace {

using ir::Expr;

void PrintIndices(Printer& p, const ir::List<Expr>& indices, bool slices) {
  p.out << (indices.empty() ? "[()" : "[");
  Join(p.out, indices, [&](const ir::Ref<Expr>& index) {
    const auto* ramp = slices ? index.As<ir::Ramp>() : nullptr;
    // Only a slice that counts upwards reads back with the same lanes.
    const auto* stride = ramp != nullptr ? ramp->stride.As<ir::IntImm>() : nullptr;
    if (stride == nullptr || stride->value <= 0) return PrintExpr(p, *index);
    PrintExpr(p, *ramp->base);
    p.out << ':';
    PrintEnd(p, *ramp->base, *arith::Mul(ramp->lanes, ramp->stride));
    if (!ir::IsConstant(*ramp->stride, 1)) {
      p.out << ':';
      PrintExpr(p, *ramp->stride);
    }
  });
  p.out << ']';
}

void PrintElement(Printer& p, const ir::Var& buffer, const ir::List<Expr>& indices, bool slices) {
  if (PrintsAsScalar(p, buffer) && indices.size() == 1 && ir::IsConstant(*indices[0], 0)) {
    p.out << BufferName(p, buffer);
    return;
  }
  PrintBuffer(p, buffer);
  PrintIndices(p, indices, slices);
}

/// `A.vload([i], predicate=mask)`, or with a value `A.vstore`.
void PrintMaskedAccess(Printer& p, const ir::Var& buffer, const ir::List<Expr>& indices,
                       const Expr* value, const Expr& predicate) {
  PrintBuffer(p, buffer);
  p.out << (value != nullptr ? ".vstore(" : ".vload(");
  PrintExprList(p, indices);
  if (value != nullptr) {
    p.out << ", ";
    PrintExpr(p, *value);
  }
  p.out << ", predicate=";
  PrintExpr(p, predicate);
  p.out << ')';
}

/// Writes the arguments of one declaration, and collects the variables that need their own.
class BufferArguments {
 public:
  BufferArguments(Printer& p, const ir::Var& buffer, Frame& home, const BufferForm& form)
      : p_(p), type_(buffer.buffer()), name_(p.names.Find(buffer)), home_(home), form_(form) {}

  void Print() {
    Parenthesized(p_.out, type_.shape, [&](const auto& extent) { Extent(*extent); });
    if (form_.always_dtype || type_.dtype->dtype != ir::kFloat32) {
      p_.out << ", ";
      PrintDType(p_, type_.dtype->dtype);
    }
    Data();
    Strides();
    const bool implicit_offset = Offset();
    if (type_.storage_scope != "global" && !form_.implied_scope)
      Keyword("scope").Quoted(type_.storage_scope);
    if (type_.data_alignment != ir::BufferType::kDefaultAlignment)
      Keyword("align") << type_.data_alignment;
    if (implicit_offset || type_.offset_factor != 1)
      Keyword("offset_factor") << type_.offset_factor;
    Extras();
    DeclareNewVars();
  }

 private:
  Writer& Keyword(std::string_view name) { return p_.out << ", " << name << '='; }

  [[nodiscard]] const ir::Var* AsNewVar(const Expr& expr) const {
    const auto* var = expr.As<ir::Var>();
    return var != nullptr && !p_.names.IsDefined(*var) ? var : nullptr;
  }

  void DefineApart(const ir::Var& var) {
    p_.Define(var, home_);
    new_vars_.push_back(&var);
  }

  /// Calls a new variable `A.member`, if this is its only place in the buffer.
  bool DefineAsMember(const Expr& expr, const std::string& member) {
    const ir::Var* var = AsNewVar(expr);
    if (var == nullptr) return false;
    int places = 0;
    ir::Walk(type_, [&](const ir::Object& node) {
      places += static_cast<int>(&node == var);
      return !node.Is<ir::Layout>();
    });
    if (places > 1) {
      DefineApart(*var);
      return false;
    }
    p_.DefineAs(*var, std::string(name_) + member, home_);
    return true;
  }

  void Extent(const Expr& extent) {
    const bool quoted = form_.quotes != nullptr && (*form_.quotes)(extent);
    if (const ir::Var* var = AsNewVar(extent)) DefineApart(*var);
    const size_t start = p_.out.position();
    PrintExpr(p_, extent);
    if (quoted) p_.out.Quoted(p_.out.Cut(start));
  }

  void Data() {
    const Expr* data = form_.data != nullptr ? form_.data : type_.data.get();
    if (!form_.owns_data && dialect::IsInTensorMemory(type_)) {
      if (type_.data && AsNewVar(*type_.data) != nullptr) DefineAsMember(*type_.data, ".data");
      return;
    }
    if (data == nullptr || (form_.owns_data && DefineAsMember(*data, ".data"))) return;
    if (const ir::Var* var = AsNewVar(*data)) DefineApart(*var);
    Keyword("data");
    PrintExpr(p_, *data);
  }

  void Strides() {
    if (type_.strides.empty()) return;
    size_t index = 0;
    Parenthesized(Keyword("strides"), type_.strides, [&](const ir::Ref<Expr>& stride) {
      if (DefineAsMember(*stride, ".strides[" + std::to_string(index++) + "]")) {
        p_.out.Quoted(stride->To<ir::Var>().name);
      } else {
        PrintExpr(p_, *stride);
      }
    });
  }

  /// Whether the offset is a variable that `offset_factor` implies.
  bool Offset() {
    const Expr& offset = *type_.elem_offset;
    if (DefineAsMember(offset, ".elem_offset")) return true;
    if (!ir::IsConstant(offset, 0) || offset.dtype() != dialect::IndexType(type_)) {
      Keyword("elem_offset");
      PrintExpr(p_, offset);
    }
    return false;
  }

  void Extras() {
    if (type_.auto_broadcast) Keyword("buffer_type").Quoted("auto");
    if (!type_.axis_separators.empty()) {
      Keyword("axis_separators");
      PrintExprList(p_, type_.axis_separators);
    }
    const bool expects_layout = HasMutableScalars(p_.version) && !p_.in_s_tir;
    // Trainium's memories have no default layout, though TVM leaves a row-major one out there too.
    const bool is_implied = type_.layout
                                ? expects_layout && !type_.storage_scope.starts_with("trn.") &&
                                      dialect::IsDefaultLayout(type_.layout.get(), type_.shape)
                                : !expects_layout;
    if (!is_implied) {
      Keyword("layout");
      PrintValue(p_, type_.layout.get());
    }
    if (type_.allocated_addr.empty()) return;
    Keyword("allocated_addr");
    type_.allocated_addr.size() == 1 ? PrintExprs(p_, type_.allocated_addr)
                                     : PrintExprList(p_, type_.allocated_addr);
  }

  void DeclareNewVars() {
    if (new_vars_.empty()) return;
    p_.Declare(home_, [&] {
      Join(p_.out, new_vars_, [&](const ir::Var* var) { p_.out << p_.names.Find(*var); });
      Join(p_.out << " = ", new_vars_, [&](const ir::Var* var) { PrintNewVar(p_, *var); });
    });
  }

  Printer& p_;
  const ir::BufferType& type_;
  std::string_view name_;
  Frame& home_;
  const BufferForm& form_;
  std::vector<const ir::Var*> new_vars_;
};

}  // namespace

bool PrintsAsScalar(const Printer& p, const ir::Var& buffer) {
  return HasMutableScalars(p.version) && dialect::IsScalar(buffer.buffer());
}

std::string_view BufferName(Printer& p, const ir::Var& buffer) {
  if (const std::string_view name = p.names.Find(buffer); !name.empty()) return name;
  Frame& home = p.HomeOf(buffer);
  const std::string_view name = p.Define(buffer, home);
  p.Declare(home, [&] {
    p.out << name << " = ";
    p.T("Buffer(");
    PrintBufferArguments(p, buffer, home);
    p.out << ')';
  });
  return name;
}

void PrintBuffer(Printer& p, const ir::Var& buffer) {
  const std::string_view name = BufferName(p, buffer);
  p.out << name;
  if (PrintsAsScalar(p, buffer)) p.out << '.' << dialect::BufferFieldOfLoad(p.version);
}

void PrintLoad(Printer& p, const ir::TensorLoad& load) {
  if (load.predicate)
    return PrintMaskedAccess(p, *load.source, load.indices, nullptr, *load.predicate);
  PrintElement(p, *load.source, load.indices, HasSliceLoads(p.version));
}

void PrintStore(Printer& p, const ir::BufferStore& store) {
  p.Statement();
  if (store.predicate) {
    return PrintMaskedAccess(p, *store.buffer, store.indices, store.value.get(), *store.predicate);
  }
  // Free variables are declared in the order buffer, value, indices.
  BufferName(p, *store.buffer);
  const size_t start = p.out.position();
  PrintExpr(p, *store.value);
  const size_t middle = p.out.position();
  PrintElement(p, *store.buffer, store.indices, true);
  p.out << " = ";
  p.out.Swap(start, middle);
}

void PrintRegion(Printer& p, const ir::TensorRegion& region, bool always_slices) {
  PrintBuffer(p, *region.source);
  p.out << (region.region.empty() ? "[()" : "[");
  Join(p.out, region.region, [&](const ir::Ref<ir::Range>& range) {
    PrintExpr(p, *range->min);
    if (!always_slices && ir::IsConstant(*range->extent, 1)) return;
    p.out << ':';
    PrintEnd(p, *range->min, *range->extent);
  });
  p.out << ']';
}

void PrintBufferArguments(Printer& p, const ir::Var& buffer, Frame& home, const BufferForm& form) {
  if (HasViewsByData(p.version) && form.owns_data)
    p.data_owners.try_emplace(buffer.buffer().data.get(), &buffer);
  BufferArguments(p, buffer, home, form).Print();
}

void PrintBufferParameter(Printer& p, const ir::Var& buffer,
                          const FunctionRef<bool(const Expr&)>* quotes) {
  p.out << p.Define(buffer) << ": ";
  p.T("Buffer(");
  PrintBufferArguments(p, buffer, p.frame(), {.always_dtype = true, .quotes = quotes});
  p.out << ')';
}

void PrintBufferDefinition(Printer& p, const ir::Var& buffer, std::string_view function,
                           const ir::Object* source) {
  p.Statement() << p.Define(buffer) << " = ";
  p.T(function) << '(';
  if (source != nullptr) {
    PrintValue(p, source);
    p.out << ", ";
  }
  PrintBufferArguments(p, buffer, p.frame());
  p.out << ')';
}

}  // namespace tvmscript::print
