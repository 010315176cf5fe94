#include "datum.h"

#include <algorithm>

#include "tvmscript/base/function_ref.h"
#include "tvmscript/ir/expr.h"

namespace tvmscript::python {
namespace {

using eval::Datum;
using Form = eval::Items::Form;

/// An integer beyond 64 bits stays Python's.
Datum FromInteger(nb::handle object) {
  const auto integer = ToInteger(object);
  return integer ? std::visit([](auto number) { return Datum{number}; }, *integer)
                 : Datum{Share(object)};
}

/// Calls `visit` with `datum` and all that it holds, and the depth of each.
void ForEachPart(const Datum& datum, uint32_t depth,
                 FunctionRef<void(const Datum&, uint32_t)> visit) {
  visit(datum, depth);
  if (const auto* request = std::get_if<eval::Request>(&datum.value)) {
    for (const Datum& operand : request->operands) ForEachPart(operand, depth + 1, visit);
  } else if (const auto* container = std::get_if<eval::Items>(&datum.value)) {
    for (const Datum& item : container->items) ForEachPart(item, depth + 1, visit);
  }
}

PyObject* SolelyHeldBy(const Datum& datum) {
  if (const auto* code = std::get_if<eval::LiveCode>(&datum.value)) return SolelyHeld(code->names);
  if (const auto* items = std::get_if<eval::Items>(&datum.value))
    return SolelyHeld(items->original);
  const auto* object = std::get_if<eval::Foreign>(&datum.value);
  return object != nullptr ? SolelyHeld(*object) : nullptr;
}

}  // namespace

Datum Exchange::ToDatum(nb::handle object, uint32_t depth) {
  CheckNesting(depth);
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
    return {ElementIfScalar(*node).Take()};
  }
  if (nb::isinstance<Opaque>(object)) return FromOpaque(nb::cast<const Opaque&>(object), depth);
  const nb::object meant = Call(MemberOf("tvmscript._live", "meaning"), object);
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

Datum Exchange::FromOpaque(const Opaque& opaque, uint32_t depth) {
  provenance_.Merge({std::nullopt, opaque.provenance.source, opaque.provenance.is_mixed});
  ForEachPart(opaque.datum, depth, [&](const Datum& part, uint32_t level) {
    CheckNesting(level);
    const auto* code = std::get_if<eval::LiveCode>(&part.value);
    if (code != nullptr && std::ranges::count(trees_, code->tree) == 0)
      trees_.push_back(code->tree);
  });
  return opaque.datum;
}

int TraverseOpaque(PyObject* object, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(object));
  if (!nb::inst_ready(object)) return 0;
  int status = 0;
  ForEachPart(nb::inst_ptr<Opaque>(object)->datum, 0, [&](const Datum& part, uint32_t /*level*/) {
    if (PyObject* held = SolelyHeldBy(part); held != nullptr && status == 0)
      status = visit(held, arg);
  });
  return status;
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
  const nb::object opaque = nb::cast(Opaque{datum, provenance_});
  if (const auto* dtype = std::get_if<ir::DataType>(&value))
    return Call(MemberOf("tvmscript._live", "DType"), opaque, ToString(dtype->Name()));
  const auto* builtin = std::get_if<eval::BuiltinName>(&value);
  return Call(MemberOf("tvmscript._live", "Term"), opaque,
              ToString(builtin != nullptr ? builtin->path : ""));
}

}  // namespace tvmscript::python
