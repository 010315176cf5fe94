// What attributes and annotations hold: plain data, and the nodes that are no expressions.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "buffer.h"
#include "expr.h"
#include "relax.h"
#include "tirx.h"

namespace tvmscript::print {
namespace {

/// `lambda x, y: (a, b)`. One result stands alone unless `always_tuple`.
void PrintLambda(Printer& p, const ir::Object& owner, const ir::List<ir::Var>& params,
                 const ir::List<ir::Expr>& results, bool always_tuple) {
  p.Open(owner, true);
  p.out << (params.empty() ? "lambda" : "lambda ");
  Join(p.out, params, [&](const auto& param) { p.out << p.Define(*param); });
  p.out << ": ";
  if (results.size() == 1 && !always_tuple) {
    PrintExpr(p, *results[0]);
  } else {
    Parenthesized(p.out, results, [&](const auto& result) { PrintExpr(p, *result); });
  }
  const size_t depth = p.out.depth();
  p.Close();
  p.out.set_depth(depth);
}

void PrintReducer(Printer& p, const ir::CommReducer& reducer) {
  ir::List<ir::Var> params = reducer.lhs;
  params.insert(params.end(), reducer.rhs.begin(), reducer.rhs.end());
  p.T("comm_reducer(");
  PrintLambda(p, reducer, params, reducer.result, false);
  p.out << ", ";
  PrintExprList(p, reducer.identity_element);
  p.out << ')';
}

/// Whether the indices are not `int64`, which a reader assumes.
bool HidesIndexType(const ir::IndexMap& map) {
  return !map.initial_indices.empty() && map.initial_indices[0]->dtype() != ir::kInt64;
}

void PrintIndexMap(Printer& p, const ir::IndexMap& map) {
  p.T("index_map(");
  PrintLambda(p, map, map.initial_indices, map.final_indices, true);
  if (const auto& inverse = map.inverse_index_map) {
    p.out << ", inverse_index_map=";
    PrintLambda(p, *inverse, inverse->initial_indices, inverse->final_indices, true);
  }
  if (HidesIndexType(map)) {
    p.out << ", index_dtype=";
    PrintDType(p, map.initial_indices[0]->dtype());
  }
  p.out << ')';
}

void PrintRange(Printer& p, const ir::Range& range) {
  p.in_prim_func ? p.T("Range(") : p.I("Range(");
  PrintExpr(p, *range.min);
  p.out << ", ";
  PrintEnd(p, *range.min, *range.extent);
  p.out << ')';
}

void PrintIterVar(Printer& p, const ir::IterVar& axis) {
  p.T("iter_var(");
  PrintExpr(p, *axis.var);
  p.out << ", ";
  PrintValue(p, axis.dom.get());
  (p.out << ", ").Quoted(ir::IterVar::kTypeNames[static_cast<size_t>(axis.iter_type)]);
  (p.out << ", ").Quoted(axis.thread_tag) << ')';
}

/// A value that no schema gives a type, where TVM's `"inf"` would read back as a string.
void PrintFreeForm(Printer& p, const ir::Ref<ir::Object>& value) {
  if (const auto* real = value.As<ir::Float>(); real != nullptr && !std::isfinite(real->value)) {
    p.Bare("float") << '(' << real->value << ')';
  } else if (const auto* array = value.As<ir::Array>()) {
    Bracketed(p.out, array->items, [&](const auto& item) { PrintFreeForm(p, item); });
  } else {
    PrintValue(p, value.get());
  }
}

/// False if `value` is not plain data.
bool PrintPlain(Printer& p, const ir::Object& value) {
  if (const auto* flag = value.As<ir::Bool>()) {
    p.out.Boolean(flag->value);
  } else if (const auto* integer = value.As<ir::Int>()) {
    p.out << integer->value;
  } else if (const auto* real = value.As<ir::Float>()) {
    p.out << real->value;
  } else if (const auto* text = value.As<ir::String>()) {
    p.out.Quoted(text->value);
  } else if (const auto* dtype = value.As<ir::DataTypeValue>()) {
    PrintDType(p, dtype->value);
  } else if (const auto* array = value.As<ir::Array>()) {
    Bracketed(p.out, array->items, [&](const auto& item) { PrintValue(p, item.get()); });
  } else if (const auto* map = value.As<ir::Map>()) {
    PrintDict(p, *map);
  } else {
    return false;
  }
  return true;
}

}  // namespace

void PrintValue(Printer& p, const ir::Object* value) {
  if (value == nullptr) {
    p.out << "None";
    return;
  }
  if (PrintPlain(p, *value)) return;
  if (const auto* expr = value->As<ir::Expr>())
    return p.in_relax ? PrintRelaxExpr(p, *expr) : PrintExpr(p, *expr);
  if (const auto* type = value->As<ir::Type>()) return PrintType(p, *type);
  if (const auto* region = value->As<ir::TensorRegion>()) return PrintRegion(p, *region);
  if (const auto* reducer = value->As<ir::CommReducer>()) return PrintReducer(p, *reducer);
  if (const auto* map = value->As<ir::IndexMap>()) return PrintIndexMap(p, *map);
  if (const auto* range = value->As<ir::Range>()) return PrintRange(p, *range);
  if (const auto* axis = value->As<ir::IterVar>()) return PrintIterVar(p, *axis);
  if (const auto* layout = value->As<ir::Layout>()) return PrintLayout(p, *layout);
  if (const auto* iter = value->As<ir::Iter>()) return PrintIter(p, *iter);
  if (const auto* lambda = value->As<ir::LambdaExpr>())
    return PrintLambda(p, *lambda, lambda->vars, {lambda->pred}, false);
  if (const auto* target = value->As<ir::Target>()) {
    p.T("target(");
    PrintDict(p, *target->config);
    p.out << ')';
    return;
  }
  PrintRelaxValue(p, *value);
}

void PrintDict(Printer& p, const ir::Map& map, FunctionRef<bool(std::string_view)> keep) {
  std::vector<size_t> order = SortedEntries(map);
  std::erase_if(order, [&](size_t i) { return !keep(map.keys[i]->value); });
  Join(p.out << '{', order, [&](size_t i) {
    p.out.Quoted(map.keys[i]->value) << ": ";
    PrintFreeForm(p, map.values[i]);
  });
  p.out << '}';
}

void PrintDict(Printer& p, const ir::Map& map) {
  PrintDict(p, map, [](std::string_view) { return true; });
}

void PrintAnnotations(Printer& p, const ir::Ref<ir::Map>& annotations) {
  if (!annotations) return;
  p.out << ", annotations=";
  PrintDict(p, *annotations);
}

void PrintKeyword(Printer& p, std::string_view name, const ir::Object* value) {
  const bool is_name = IsIdentifier(name);
  is_name ? p.out << name << '=' : (p.out << "**{").Quoted(name) << ": ";
  PrintValue(p, value);
  if (!is_name) p.out << '}';
}

std::vector<size_t> SortedEntries(const ir::Map& map) {
  std::vector<size_t> order(map.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) -> std::string_view { return map.keys[i]->value; });
  return order;
}

}  // namespace tvmscript::print
