// What the methods of nodes call: identity, containers, conversion, edits, text and functions.

#include <nanobind/stl/optional.h>

#include <algorithm>
#include <utility>

#include "bridge.h"
#include "tvmscript/arith/extent.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/library/edit.h"
#include "tvmscript/library/function.h"
#include "tvmscript/library/text.h"
#include "tvmscript/print/indent.h"
#include "tvmscript/syntax/highlight.h"

namespace tvmscript::python {
namespace {

NamedValues ToNamedValues(const nb::dict& values) {
  NamedValues named;
  for (const auto [name, value] : values) named.emplace_back(ToText(name), TakeNode(value));
  return named;
}

std::optional<Location> ToLocation(nb::handle span) {
  if (span.is_none()) return std::nullopt;
  if (!nb::isinstance<Location>(span)) throw nb::type_error("`span` must be a `Span` or None");
  return nb::cast<Location>(span);
}

void BindSpan(nb::module_& module) {
  const auto make = [](Location* self, nb::handle filename, uint32_t line, uint32_t end_line,
                       uint32_t column, uint32_t end_column, std::optional<uint32_t> cell) {
    new (self) Location(Location::At(ToText(filename), {line, column, cell.value_or(0)},
                                     {end_line, end_column, cell.value_or(0)}));
  };
  nb::class_<Location>(module, "Span")
      .def("__init__", make, nb::arg("source_name"), nb::arg("line"), nb::arg("end_line"),
           nb::arg("column"), nb::arg("end_column"), nb::arg("cell") = nb::none())
      .def_prop_ro("source_name", [](const Location& at) { return ToString(at.source->name()); })
      .def_prop_ro("line", [](const Location& at) { return at.begin().row; })
      .def_prop_ro("column", [](const Location& at) { return at.begin().column; })
      .def_prop_ro("end_line", [](const Location& at) { return at.end().row; })
      .def_prop_ro("end_column", [](const Location& at) { return at.end().column; })
      .def_prop_ro("cell",
                   [](const Location& at) {
                     return at.begin().cell == 0 ? nb::none() : nb::cast(at.begin().cell);
                   })
      .def_prop_ro("text", [](const Location& at) { return ToString(at.text()); })
      .def("__reduce__",
           [](const Location& at) {
             return nb::make_tuple(
                 nb::type<Location>(),
                 nb::make_tuple(ToString(at.source->name()), at.begin().row, at.end().row,
                                at.begin().column, at.end().column, at.begin().cell));
           })
      .def("__hash__", [](const Location& at) { return at.begin().row; })
      .def(
          "__eq__",
          [](const Location& a, const Location& b) {
            return a.source->name() == b.source->name() && a.begin() == b.begin() &&
                   a.end() == b.end();
          },
          nb::is_operator())
      .def("__repr__", [](const Location& at) {
        const uint32_t cell = at.begin().cell;
        return ToString(fmt::format("{}{}:{}:{}-{}:{}", Show(at.source->name()).text,
                                    cell == 0 ? "" : fmt::format(":cell {}", cell), at.begin().row,
                                    at.begin().column, at.end().row, at.end().column));
      });
  Def(module, "span", [](const Node& node) {
    const std::optional<Location> location = node.location();
    return location ? nb::cast(*location) : nb::none();
  });
}

ir::DataType ElementType(const Node& node) {
  const ir::Ref<ir::Expr> expr = ToExpr(node);
  if (const auto* buffer = expr->ty.As<ir::BufferType>()) return buffer->dtype->dtype;
  const auto* tensor = expr->ty.As<ir::TensorType>();
  if (tensor == nullptr) return expr->dtype();
  return tensor->dtype ? tensor->dtype->dtype : ir::DataType::Void();
}

void BindAccess(nb::module_& module) {
  Def(module, "address", [](const Node& node) { return reinterpret_cast<uintptr_t>(node.get()); });
  Def(module, "is_partial", [](const Node& node) { return node.To().partial(); });
  Def(module, "type_key", [](const Node& node) { return ToString(node.type_key()); });
  Def(module, "version", [](const Node& node) {
    return node.provenance().version ? ToString(Name(node.version())) : nb::none();
  });
  Def(module, "field", [](const Node& node, nb::handle name) { return node.Field(ToText(name)); });
  Def(module, "dtype", [](const Node& node) { return ToString(ElementType(node).Name()); });
  Def(module, "size", [](const Node& node) { return node.size(); });
  Def(module, "at", [](const Node& node, size_t index) { return node.At(index); });
  Def(module, "key_at", [](const Node& node, size_t index) { return node.KeyAt(index); });
  Def(module, "find", [](const Node& node, const Node& key) {
    const std::optional<size_t> index = node.Find(key);
    return index ? static_cast<int64_t>(*index) : -1;
  });
  Def(module, "item", [](const Node& node, const Node& key) { return node[key]; });
}

void BindConversion(nb::module_& module) {
  Def(module, "const", [](const Node& value, const Node& dtype, nb::handle span) {
    return Const(value, dtype ? std::optional(ToDataType(dtype)) : std::nullopt, ToLocation(span));
  });
  Def(module, "convert",
      [](const Node& value, nb::handle span) { return Convert(value, ToLocation(span)); });
  // These four give None unless each operand is a scalar.
  Def(module, "binary", [](nb::handle kind, nb::handle left, nb::handle right) {
    const std::optional<Node> a = ToOperand(left);
    const std::optional<Node> b = ToOperand(right);
    return a && b && IsOperand(*a) && IsOperand(*b) ? Apply(KindNamed(kind), *a, *b) : Node();
  });
  Def(module, "extent", [](const Node& begin, const Node& end) {
    if (!IsOperand(begin) || !IsOperand(end)) return Node();
    Provenance provenance = begin.provenance();
    provenance.Merge(end.provenance());
    return Node(arith::Extent(ToExpr(begin), ToExpr(end)), std::move(provenance));
  });
  Def(module, "unary", [](nb::handle kind, const Node& a) {
    if (!IsOperand(a)) return Node();
    return kind.is_none() ? -a : Apply(KindNamed(kind), a);
  });
  Def(module, "cast", [](const Node& value, const Node& dtype) {
    return IsOperand(value) ? Cast(ToDataType(dtype), value) : Node();
  });
  Def(module, "is_true", IsTrue);
}

void BindEdits(nb::module_& module) {
  Def(module, "construct", [](nb::handle kind, const nb::dict& fields) {
    return Construct(KindNamed(kind), ToNamedValues(fields));
  });
  Def(module, "replace", [](nb::handle node, const nb::dict& fields) {
    NamedValues values = ToNamedValues(fields);
    return Replace(TakeNode(node), std::move(values));
  });
  Def(module, "with_attr", [](nb::handle node, nb::handle key, Node value) {
    const std::string name = ToText(key);
    return WithAttr(TakeNode(node), name, std::move(value));
  });
  Def(module, "without_attr", [](nb::handle node, nb::handle key) {
    const std::string name = ToText(key);
    return WithoutAttr(TakeNode(node), name);
  });
  Def(module, "with_functions", [](nb::handle node, const nb::dict& functions) {
    const NamedValues values = ToNamedValues(functions);
    return WithFunctions(TakeNode(node), values);
  });
}

nb::object ScriptOf(const Node& node, const nb::dict& given) {
  const auto text = [&](const char* name) { return ToText(given[name]); };
  const auto flag = [&](const char* name) { return static_cast<bool>(nb::bool_(given[name])); };
  uint8_t indent = 0;
  if (!nb::try_cast(given["indent_spaces"], indent))
    Fail(codes::kInvalidSettings, "`indent_spaces` must be an integer from 1 to {}",
         print::kWidestIndent);
  const print::Options options{.name = given["name"].is_none() ? "" : text("name"),
                               .module_alias = text("module_alias"),
                               .ir_prefix = text("ir_prefix"),
                               .tir_prefix = text("tir_prefix"),
                               .relax_prefix = text("relax_prefix"),
                               .indent = indent,
                               .int_dtype = ToDataType(text("int_dtype")),
                               .float_dtype = ToDataType(text("float_dtype")),
                               .sugar = flag("syntax_sugar"),
                               .inferred_types = flag("show_all_ty"),
                               .type_params = flag("type_params"),
                               .line_numbers = flag("print_line_numbers"),
                               .show_meta = flag("show_meta"),
                               .imports = flag("imports")};
  return ToString(WithoutGil([&] { return Script(node, options); }));
}

void BindText(nb::module_& module) {
  Def(module, "script", ScriptOf);
  Def(module, "repr", [](const Node& node) { return ToString(Repr(node)); });
  Def(module, "highlight",
      [](nb::handle text) { return ToString(syntax::Highlight(ToText(text))); });
  Def(module, "save_json",
      [](const Node& node) { return ToString(WithoutGil([&] { return SaveJson(node); })); });
  Def(module, "load_json", [](nb::handle json, bool has_version) {
    const std::string text = ToText(json);
    Node node = WithoutGil([&] { return LoadJson(text); });
    return has_version ? node : Node(std::move(node).Take());
  });
}

void BindFunctions(nb::module_& module) {
  Def(module, "invoke", [](const Node& function, const nb::tuple& arguments) {
    std::vector<Node> nodes;
    for (const nb::handle argument : arguments) nodes.push_back(TakeNode(argument));
    return Invoke(function, nodes);
  });
  Def(module, "register_func", [](nb::handle name, Node function, bool override) {
    RegisterFunction(ToText(name), std::move(function), override);
  });
  Def(module, "get_global_func", [](nb::handle name, bool allow_missing) {
    return allow_missing ? FindGlobalFunction(ToText(name)) : GetGlobalFunction(ToText(name));
  });
  Def(module, "remove_global_func",
      [](nb::handle name) { return RemoveGlobalFunction(ToText(name)); });
  Def(module, "global_func_names", [] {
    nb::list names;
    for (const std::string& name : GlobalFunctionNames()) names.append(ToString(name));
    return names;
  });
}

}  // namespace

ir::Kind KindNamed(nb::handle name) {
  const std::string wanted = ToText(name);
  for (const NodeClass& row : NodeClasses()) {
    if (row.is_concrete && row.name == wanted) return row.kinds.first;
  }
  Fail(codes::kInvalidCall, "`{}` is a base of other classes, and has no nodes of its own", wanted);
}

void BindObjects(nb::module_& module) {
  BindSpan(module);
  BindAccess(module);
  BindConversion(module);
  BindEdits(module);
  BindText(module);
  BindFunctions(module);
}

}  // namespace tvmscript::python
