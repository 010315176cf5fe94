#include "datum.h"

#include <algorithm>

#include "tvmscript/base/fail.h"
#include "tvmscript/ir/expr.h"

namespace tvmscript::python {
namespace {

using eval::Datum;
using Form = eval::Items::Form;

/// An integer beyond 64 bits stays Python's.
Datum FromInteger(nb::handle object) {
  int overflow = 0;
  const int64_t number = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow == 0) return {number};
  const uint64_t large = PyLong_AsUnsignedLongLong(object.ptr());
  if (PyErr_Occurred() == nullptr) return {large};
  PyErr_Clear();
  return {Share(object)};
}

}  // namespace

Datum Exchange::ToDatum(nb::handle object, uint32_t depth) {
  // A list can hold itself.
  if (depth > limits::kNesting)
    Fail(codes::kLimitExceeded, "this value is nested more than {} levels deep", limits::kNesting);
  PyObject* raw = object.ptr();
  if (object.is_none()) return {};
  if (PyBool_Check(raw)) return {raw == Py_True};
  if (PyLong_Check(raw)) return FromInteger(object);
  if (PyFloat_Check(raw)) return {PyFloat_AS_DOUBLE(raw)};
  if (PyUnicode_Check(raw)) return {ToText(object)};
  if (PyList_Check(raw) || PyTuple_Check(raw) || PyDict_Check(raw) || PySlice_Check(raw))
    return FromContainer(object, depth + 1);
  if (const Node* node = HeldNode(object);
      node != nullptr && node->get()->kind() != ir::Kind::kPackedFunc) {
    Provenance incoming = node->provenance();
    // What is smaller than a function is the same in the releases that have it.
    if (provenance_.version && node->As<ir::BaseFunc>() == nullptr) incoming.version.reset();
    provenance_.Merge(incoming);
    return {ir::Ref<ir::Object>(node->get())};
  }
  if (nb::isinstance<Opaque>(object)) {
    const auto& opaque = nb::cast<const Opaque&>(object);
    provenance_.Merge({std::nullopt, opaque.provenance.source, opaque.provenance.is_mixed});
    KeepTrees(opaque.datum);
    return opaque.datum;
  }
  const nb::object meant = nb::module_::import_("tvmscript._live").attr("meaning")(object);
  return meant.is(object) ? Datum{Share(object)} : ToDatum(meant, depth + 1);
}

Datum Exchange::FromContainer(nb::handle object, uint32_t depth) {
  PyObject* raw = object.ptr();
  eval::Items container;
  const auto add = [&](nb::handle item) { container.items.push_back(ToDatum(item, depth)); };
  if (PySlice_Check(raw)) {
    container.form = Form::kSlice;
    for (const char* part : {"start", "stop", "step"}) add(object.attr(part));
  } else if (PyDict_Check(raw)) {
    container.form = Form::kDict;
    for (const nb::handle entry : nb::list(object.attr("items")())) {
      add(entry[0]);
      add(entry[1]);
    }
  } else {
    container.form = PyList_Check(raw) ? Form::kList : Form::kTuple;
    for (const nb::handle item : object) add(item);
  }
  if (!PySlice_Check(raw) && !PyTuple_CheckExact(raw)) container.original = Share(object);
  return {std::move(container)};
}

void Exchange::KeepTrees(const Datum& datum) {
  const auto* code = std::get_if<eval::LiveCode>(&datum.value);
  if (code != nullptr && std::ranges::count(trees_, code->tree) == 0) trees_.push_back(code->tree);
  if (const auto* request = std::get_if<eval::Request>(&datum.value)) {
    for (const Datum& operand : request->operands) KeepTrees(operand);
  }
}

nb::object Exchange::ToContainer(const eval::Items& container) const {
  nb::list items;
  for (const Datum& item : container.items) items.append(ToObject(item));
  if (container.form == Form::kList) return items;
  if (container.form == Form::kTuple) return nb::tuple(items);
  if (container.form == Form::kSlice)
    return nb::slice(nb::handle(items[0]), nb::handle(items[1]), nb::handle(items[2]));
  nb::dict entries;
  for (size_t i = 0; i + 1 < items.size(); i += 2) entries[nb::handle(items[i])] = items[i + 1];
  return entries;
}

nb::object Exchange::ToObject(const Datum& datum) const {
  const auto& value = datum.value;
  if (std::holds_alternative<std::monostate>(value)) return nb::none();
  if (const auto* flag = std::get_if<bool>(&value)) return nb::bool_(*flag);
  if (const auto* integer = std::get_if<int64_t>(&value)) return nb::int_(*integer);
  if (const auto* integer = std::get_if<uint64_t>(&value)) return nb::int_(*integer);
  if (const auto* real = std::get_if<double>(&value)) return nb::float_(*real);
  if (const auto* text = std::get_if<std::string>(&value)) return ToString(*text);
  if (const auto* node = std::get_if<ir::Ref<ir::Object>>(&value))
    return ToPython({*node, provenance_});
  if (const auto* container = std::get_if<eval::Items>(&value)) return ToContainer(*container);
  if (const auto* object = std::get_if<eval::Foreign>(&value))
    return nb::borrow(static_cast<PyObject*>(object->get()));
  const nb::object terms = nb::module_::import_("tvmscript._live");
  const nb::object opaque = nb::cast(Opaque{datum, provenance_});
  if (const auto* dtype = std::get_if<ir::DataType>(&value))
    return terms.attr("DType")(opaque, ToString(dtype->Name()));
  const auto* builtin = std::get_if<eval::BuiltinName>(&value);
  return terms.attr("Term")(opaque, ToString(builtin != nullptr ? builtin->path : ""));
}

}  // namespace tvmscript::python
