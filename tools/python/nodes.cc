// The Python object that holds a node, and what nodes.py needs to make a class for each kind.
// It uses Python's own API, since a walk makes millions of them.

#include <array>
#include <deque>

#include "bridge.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/expr.h"
#include "tvmscript/json/admit.h"

namespace tvmscript::python {
namespace {

using ir::FieldType;
using ir::Kind;

struct Instance {
  PyObject head;
  Node node;
  /// It is the result of `_move()`, and so gives its reference to the first function that asks.
  bool is_moving;
};

struct Getter {
  Kind kind;
  const ir::FieldInfo* field;
  std::string name;
  PyGetSetDef definition;
};

/// The interpreter's lock guards it.
struct Classes {
  PyTypeObject* base = nullptr;
  std::array<PyTypeObject*, static_cast<size_t>(ir::Object::kKinds.last) + 1> by_kind{};
  std::deque<Getter> getters;
};

Classes& TheClasses() {
  static auto& classes = *new Classes;
  return classes;
}

Instance* AsInstance(nb::handle object) {
  const bool is_one = PyObject_TypeCheck(object.ptr(), TheClasses().base) != 0;
  return is_one ? reinterpret_cast<Instance*>(object.ptr()) : nullptr;
}

nb::object NewInstance(PyTypeObject* type, Node node, bool is_moving) {
  PyObject* object = type->tp_alloc(type, 0);
  if (object == nullptr) throw nb::python_error();
  // Without a callable or members it is part of no cycle, so the collector need not look at it.
  const bool is_function = node && node.get()->kind() == Kind::kPackedFunc;
  if (!is_function && type->tp_dictoffset == 0 && type->tp_basicsize == sizeof(Instance) &&
      PyType_IS_GC(type))
    PyObject_GC_UnTrack(object);
  auto* instance = reinterpret_cast<Instance*>(object);
  new (&instance->node) Node(std::move(node));
  instance->is_moving = is_moving;
  return nb::steal(object);
}

void Free(PyObject* object) {
  PyTypeObject* type = Py_TYPE(object);
  reinterpret_cast<Instance*>(object)->node.~Node();
  type->tp_free(object);
  Py_DECREF(type);
}

int Traverse(PyObject* object, visitproc visit, void* arg) {
  PyObject* callable = SolelyHeld(reinterpret_cast<Instance*>(object)->node);
  Py_VISIT(callable);
  Py_VISIT(Py_TYPE(object));
  return 0;
}

nb::object ReadField(const Node& node, const Getter& getter) {
  const ir::Object& head = *node.get();
  if (head.kind() != getter.kind) {
    const ir::FieldInfo* own = ir::FindField(head.kind(), getter.name);
    if (own == nullptr) throw nb::attribute_error(getter.name.c_str());
    return ReadField(node, {head.kind(), own});
  }
  const ir::FieldInfo& field = *getter.field;
  if (head.Is<ir::IntImm>() && field.type == FieldType::kInt &&
      head.To<ir::IntImm>().dtype().is_uint())
    return nb::int_(static_cast<uint64_t>(field.Read<int64_t>(head)));
  if (head.Is<ir::Tensor>() && field.type == FieldType::kString)
    return nb::bytes(head.To<ir::Tensor>().bytes.data(), head.To<ir::Tensor>().bytes.size());
  Node value = node.Field(field);
  if (field.type != FieldType::kNodes && field.type != FieldType::kInts)
    return ToPython(std::move(value));
  const ir::List<ir::Object>& items = value.To<ir::Array>().items;
  nb::object tuple = nb::steal(PyTuple_New(std::ssize(items)));
  if (!tuple) throw nb::python_error();
  for (size_t i = 0; i < items.size(); ++i)
    PyTuple_SET_ITEM(tuple.ptr(), i, ToPython(node.Part(items[i])).release().ptr());
  return tuple;
}

PyObject* GetField(PyObject* object, void* getter) noexcept {
  try {
    return ReadField(*HeldNode(object), *static_cast<const Getter*>(getter)).release().ptr();
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const nb::builtin_exception& error) {
    PyErr_SetString(PyExc_AttributeError, error.what());
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

Kind ToKind(size_t number) {
  if (number >= TheClasses().by_kind.size()) throw nb::index_error("there is no such kind");
  return static_cast<Kind>(number);
}

nb::object MakeDescriptor(nb::handle type, size_t kind, nb::handle name) {
  Getter& getter = TheClasses().getters.emplace_back(Getter{ToKind(kind), nullptr, ToText(name)});
  getter.field = ir::FindField(getter.kind, getter.name);
  if (getter.field == nullptr) throw nb::attribute_error(getter.name.c_str());
  getter.definition = {getter.name.c_str(), GetField, nullptr, nullptr, &getter};
  return nb::steal(PyDescr_NewGetSet(ToNodeType(type), &getter.definition));
}

void SetClass(size_t kind, nb::handle type) {
  PyTypeObject*& slot = TheClasses().by_kind[static_cast<size_t>(ToKind(kind))];
  const nb::object old =
      nb::steal(reinterpret_cast<PyObject*>(std::exchange(slot, ToNodeType(type))));
  type.inc_ref();
}

/// Of each field: its name, what it holds, the kinds of those, and whether it can be set.
nb::list DescribeFields(size_t number) {
  constexpr std::array kHolds{"node", "nodes", "bool", "int", "int",
                              "ints", "float", "str",  "str", "str"};
  static_assert(kHolds.size() == static_cast<size_t>(FieldType::kDataType) + 1);
  const Kind kind = ToKind(number);
  nb::list fields;
  for (const ir::FieldInfo& field : ir::FieldsOf(kind)) {
    const ir::KindRange kinds = field.access != nullptr ? field.access->kinds : ir::KindRange{};
    fields.append(nb::make_tuple(ToString(field.name), kHolds[static_cast<size_t>(field.type)],
                                 static_cast<int>(kinds.first), static_cast<int>(kinds.last),
                                 field.role != ir::FieldRole::kDerived));
  }
  return fields;
}

nb::list DescribeClasses() {
  nb::list classes;
  for (const NodeClass& row : NodeClasses()) {
    if (row.is_concrete && row.kinds.first < Kind::kArray) continue;
    classes.append(nb::make_tuple(ToString(row.name), static_cast<int>(row.kinds.first),
                                  static_cast<int>(row.kinds.last),
                                  ToString(row.is_concrete ? ir::TypeKey(row.kinds.first) : "")));
  }
  return classes;
}

nb::object Move(nb::handle object) {
  if (HeldNode(object) == nullptr) throw nb::type_error("only a node can be moved");
  return NewInstance(Py_TYPE(object.ptr()), std::move(AsInstance(object)->node), true);
}

}  // namespace

nb::object ToPython(Node node) {
  if (!node) return nb::none();
  if (const auto* flag = node.As<ir::Bool>()) return nb::bool_(flag->value);
  if (const auto* integer = node.As<ir::Int>()) return nb::int_(integer->value);
  if (const auto* real = node.As<ir::Float>()) return nb::float_(real->value);
  if (const auto* text = node.As<ir::String>()) return ToString(text->value);
  if (const auto* dtype = node.As<ir::DataTypeValue>()) return ToString(dtype->value.Name());
  PyTypeObject* type = TensorExpressionClass(*node.get());
  if (type == nullptr) type = TheClasses().by_kind[static_cast<size_t>(node.get()->kind())];
  return NewInstance(type != nullptr ? type : TheClasses().base, std::move(node), false);
}

PyTypeObject* ToNodeType(nb::handle type) {
  auto* object = reinterpret_cast<PyTypeObject*>(type.ptr());
  if (!type.is_type() || PyType_IsSubtype(object, TheClasses().base) == 0)
    throw nb::type_error("expected a subclass of `tvmscript.Object`");
  return object;
}

const Node* HeldNode(nb::handle object) {
  const Instance* instance = AsInstance(object);
  if (instance == nullptr) return nullptr;
  if (instance->node) return &instance->node;
  PyErr_SetString(PyExc_ReferenceError, "this node was handed over with `_move()`");
  throw nb::python_error();
}

Node TakeNode(nb::handle object) {
  const bool is_moving = HeldNode(object) != nullptr && AsInstance(object)->is_moving;
  return is_moving ? std::move(AsInstance(object)->node) : ToNode(object);
}

void BindNodes(nb::module_& module) {
  std::array slots{PyType_Slot{Py_tp_dealloc, reinterpret_cast<void*>(Free)},
                   PyType_Slot{Py_tp_traverse, reinterpret_cast<void*>(Traverse)}, PyType_Slot{}};
  PyType_Spec spec{"tvmscript._core.Handle", sizeof(Instance), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                   slots.data()};
  PyObject* base = PyType_FromSpec(&spec);
  if (base == nullptr) throw nb::python_error();
  TheClasses().base = reinterpret_cast<PyTypeObject*>(base);
  module.attr("Handle") = nb::handle(base);

  module.def("classes", DescribeClasses);
  module.def("fields", DescribeFields);
  module.def("may_be_none", [](size_t kind, size_t index) {
    const std::span<const ir::FieldInfo> fields = ir::FieldsOf(ToKind(kind));
    return index < fields.size() && json::MayBeNull(ToKind(kind), fields[index]);
  });
  module.def("descriptor", MakeDescriptor);
  module.def("set_class", SetClass);
  module.def("move", Move);
  module.def("is_moved", [](nb::handle object) {
    return AsInstance(object) != nullptr && !AsInstance(object)->node;
  });
}

}  // namespace tvmscript::python
