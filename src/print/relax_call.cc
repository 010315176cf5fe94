// Calls in Relax. Most print as `R.op(arguments, attributes)`; some operators have a form of their
// own.

#include <algorithm>
#include <array>

#include "relax_parts.h"
#include "tvmscript/dialect/relax_operators.h"

namespace tvmscript::print {
namespace {

using Args = std::span<const ir::Ref<ir::Expr>>;

/// What stands between the parentheses of one call.
class ArgumentList {
 public:
  ArgumentList(Printer& p, const ir::Call& call) : p_(p), call_(call) {}

  void Positional(Args args) {
    for (const auto& arg : args) PrintRelaxExpr(Next(), *arg);
  }
  /// An operator that calls an external function takes its name.
  void WithCallee(Args args) {
    const auto* external = args.empty() ? nullptr : args[0].As<ir::ExternFunc>();
    if (external != nullptr) Next().out.Quoted(external->global_symbol);
    Positional(args.subspan(external != nullptr ? 1 : 0));
  }
  Printer& Next() {
    p_.out << comma_;
    return p_;
  }
  Printer& Keyword(std::string_view name) {
    p_.out << comma_ << name << '=';
    return p_;
  }

  void Attributes() {
    if (!call_.attrs) return;
    const ir::Map& fields = *call_.attrs->fields;
    if (call_.attrs->type_key == ir::Attrs::kFreeForm) {
      for (const size_t i : SortedEntries(fields))
        PrintKeyword(Next(), fields.keys[i]->value, fields.values[i].get());
      return;
    }
    // The keys of an operator's schema are known to be identifiers.
    const bool has_schema = call_.op->Is<ir::Op>();
    for (size_t i = 0; i < fields.size(); ++i) {
      const std::string& key = fields.keys[i]->value;
      const ir::Object* value = fields.values[i].get();
      has_schema ? PrintValue(Keyword(key), value) : PrintKeyword(Next(), key, value);
    }
  }

  /// Null if there is no such attribute.
  [[nodiscard]] const ir::Object* Attribute(std::string_view name) const {
    return call_.attrs ? call_.attrs->fields->Get<ir::Object>(name) : nullptr;
  }

  void TypeArguments() {
    if (call_.ty_args.empty()) return;
    Parenthesized(Keyword(dialect::TypeArgumentsKeyword(p_.version)).out, call_.ty_args,
                  [&](const auto& type) { PrintRelaxType(p_, *type); });
  }

 private:
  Printer& p_;
  const ir::Call& call_;
  Comma comma_;
};

bool HasDistributedOutput(const ir::Type& type) {
  const auto* tuple = type.As<ir::TupleType>();
  if (tuple == nullptr) return type.Is<ir::DTensorType>();
  return std::ranges::any_of(
      tuple->fields, [](const auto& field) { return field->template Is<ir::DTensorType>(); });
}

/// `R.call_tir(cls.f, (x,), out_ty=...)` and its relatives.
void PrintKernelArguments(Printer& p, const ir::Call& call, ArgumentList& list) {
  list.WithCallee(Args(call.args).first(2));
  list.Keyword(HasUnifiedTypes(p.version) ? "out_ty" : "out_sinfo");
  if (const auto* outputs = call.ty_args[0].As<ir::TupleType>()) {
    Bracketed(p.out, outputs->fields, [&](const auto& type) { PrintRelaxType(p, *type); });
  } else {
    PrintRelaxType(p, *call.ty_args[0]);
  }
  for (const std::string_view name : {"inplace_indices", "te_grad_name", "te_grad_kwargs"}) {
    const ir::Object* value = list.Attribute(name);
    const bool is_empty =
        value == nullptr || (value->Is<ir::Map>() && value->To<ir::Map>().size() == 0);
    if (!is_empty) PrintValue(list.Keyword(name), value);
  }
  if (call.args.size() == 3) PrintRelaxExpr(list.Keyword("tir_vars"), *call.args[2]);
}

/// The operand at `format` becomes a keyword, or a reader would take it for a value to show.
void PrintFormatArguments(const ir::Call& call, size_t format, ArgumentList& list) {
  list.Positional(Args(call.args).first(format));
  list.Positional(Args(call.args).subspan(format + 1));
  PrintRelaxExpr(list.Keyword("format"), *call.args[format]);
}

void PrintHintArguments(Printer& p, const ir::Call& call, ArgumentList& list) {
  list.Positional(call.args);
  list.Next().R("device(device_type=");
  PrintValue(p, list.Attribute("device_type"));
  p.out << ", index=";
  PrintValue(p, list.Attribute("index"));
  p.out << ')';
  PrintValue(list.Next(), list.Attribute("memory_scope"));
}

bool IsKernelCall(const ir::Call& call, std::string_view name) {
  constexpr std::array<std::string_view, 5> kCallers{"call_tir", "call_dps_packed",
                                                     "call_tir_inplace", "call_tir_with_grad",
                                                     "dist.call_tir_local_view"};
  return call.ty_args.size() == 1 && (call.args.size() == 2 || call.args.size() == 3) &&
         std::ranges::find(kCallers, name) != kCallers.end();
}

void PrintOperatorCall(Printer& p, const ir::Call& call, std::string_view name,
                       ArgumentList& list) {
  const bool is_kernel = IsKernelCall(call, name);
  p.R(is_kernel && name == "call_tir" && HasDistributedOutput(*call.ty_args[0]) ? "dist.call_tir"
                                                                                : name)
      << '(';
  if (is_kernel) return PrintKernelArguments(p, call, list);
  if (name == "print" && !call.args.empty()) return PrintFormatArguments(call, 0, list);
  if (name == "assert_op" && call.args.size() >= 2) return PrintFormatArguments(call, 1, list);
  if (name == "hint_on_device") return PrintHintArguments(p, call, list);
  list.WithCallee(call.args);
  const ir::Object* device = name == "to_vdevice" ? list.Attribute("dst_vdevice") : nullptr;
  if (device != nullptr && device->Is<ir::VDevice>()) {
    return PrintDeviceName(list.Keyword("dst_vdevice"), device->To<ir::VDevice>());
  }
  list.Attributes();
  list.TypeArguments();
}

}  // namespace

void PrintRelaxCall(Printer& p, const ir::Call& call) {
  ArgumentList list(p, call);
  if (const auto* op = call.op.As<ir::Op>()) {
    PrintOperatorCall(p, call, op->name, list);
  } else {
    if (const auto* external = call.op.As<ir::ExternFunc>()) {
      p.R("call_packed(");
      list.Next().out.Quoted(external->global_symbol);
    } else {
      PrintRelaxExpr(p, *call.op);
      p.out << '(';
    }
    list.Positional(call.args);
    if (call.attrs) list.Keyword("attrs_type_key").out.Quoted(call.attrs->type_key);
    list.Attributes();
    list.TypeArguments();
  }
  p.out << ')';
}

}  // namespace tvmscript::print
