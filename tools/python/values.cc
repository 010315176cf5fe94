// From Python's values to nodes.

#include "bridge.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/library/convert.h"
#include "tvmscript/library/function.h"

namespace tvmscript::python {
namespace {

Node FromInteger(nb::handle object) {
  if (const auto integer = ToInteger(object))
    return std::visit([](auto number) { return Node(number); }, *integer);
  Fail(codes::kTypeMismatch, "an integer of {} bits does not fit any dtype",
       nb::cast<size_t>(object.attr("bit_length")()));
}

/// Null unless the program has imported NumPy.
nb::object NumpyMember(const char* name) {
  const nb::handle numpy = PyDict_GetItemString(PyImport_GetModuleDict(), "numpy");
  return numpy && nb::hasattr(numpy, name) ? nb::object(numpy.attr(name)) : nb::object();
}

/// Such as `np.dtype("int8")` or `np.int8`.
bool IsNumpyDType(nb::handle object) {
  if (!object.is_type()) return IsNumpy(object, "dtype");
  const nb::object generic = NumpyMember("generic");
  return generic && nb::issubclass(object, generic);
}

bool IsOfTvm(nb::handle object) {
  const nb::object module = nb::getattr(object.type(), "__module__", nb::none());
  return nb::isinstance<nb::str>(module) && ToText(module).starts_with("tvm.") &&
         HasAttribute(object.type(), "same_as");
}

ir::DataType DTypeOf(nb::handle array) {
  const std::string name = ToText(array.attr("dtype").attr("name"));
  const std::optional<ir::DataType> dtype = ir::DataType::Parse(name);
  if (dtype && !dtype->is_void()) return *dtype;
  Fail(codes::kTypeMismatch, "NumPy's `{}` has no counterpart among the dtypes", name);
}

Node ToTensor(nb::handle array) {
  const ir::DataType dtype = DTypeOf(array);
  std::vector<int64_t> shape;
  for (const nb::handle extent : array.attr("shape")) shape.push_back(nb::cast<int64_t>(extent));
  nb::object native = nb::borrow(array);
  if (!nb::cast<bool>(array.attr("dtype").attr("isnative"))) native = array.attr("byteswap")();
  return MakeTensor(dtype, std::move(shape), ToText(native.attr("tobytes")()));
}

/// The body of a `Function` that is made from a callable.
struct Callback {
  std::shared_ptr<void> callable;

  Node operator()(std::span<const Node> arguments) const {
    const GilHeld held;
    nb::list values;
    for (const Node& argument : arguments) values.append(ToPython(argument));
    return ToNode(CallWith(static_cast<PyObject*>(callable.get()),
                           {PySequence_Fast_ITEMS(values.ptr()), values.size()}));
  }
};

Node ToNodeWithin(nb::handle object, uint32_t depth);

std::optional<Node> ToOperandWithin(nb::handle object, uint32_t depth) {
  CheckNesting(depth);
  PyObject* raw = object.ptr();
  if (const Node* node = HeldNode(object)) return *node;
  if (PyBool_Check(raw)) return raw == Py_True;
  if (PyLong_Check(raw)) return FromInteger(object);
  if (PyFloat_CheckExact(raw)) return PyFloat_AS_DOUBLE(raw);
  if (object.is_none() || PyUnicode_Check(raw) || PyBytes_Check(raw) || PyList_CheckExact(raw) ||
      PyTuple_CheckExact(raw))
    return std::nullopt;
  if (IsNumpy(object, "generic")) {
    const ir::DataType dtype = DTypeOf(object);
    const nb::object item = object.attr("item")();
    if (IsNumpy(item, "generic"))
      Fail(codes::kUnsupported, "constants of `{}` are not supported", dtype.Name());
    return Const(ToNodeWithin(item, depth + 1), dtype);
  }
  if (PyFloat_Check(raw)) return PyFloat_AS_DOUBLE(raw);
  if (object.is_type() || !HasAttribute(object, "asobject")) return std::nullopt;
  return ToNodeWithin(Call(nb::getattr(object, "asobject")), depth + 1);
}

Node ToNodeWithin(nb::handle object, uint32_t depth) {
  if (std::optional<Node> operand = ToOperandWithin(object, depth)) return *std::move(operand);
  PyObject* raw = object.ptr();
  if (object.is_none()) return {};
  if (PyUnicode_Check(raw) || PyBytes_Check(raw)) return ToText(object);
  if (PyList_Check(raw) || PyTuple_Check(raw)) {
    std::vector<Node> items;
    for (const nb::handle item : object) items.push_back(ToNodeWithin(item, depth + 1));
    return MakeArray(std::move(items));
  }
  if (PyDict_Check(raw)) {
    Entries entries;
    for (const nb::handle entry : nb::list(object.attr("items")())) {
      Node key = ToNodeWithin(entry[0], depth + 1);
      if (!key || (IsPlain(*key.get()) && key.As<ir::String>() == nullptr))
        throw nb::type_error(("a key is a string or a node, not " + Describe(key.get())).c_str());
      entries.emplace_back(std::move(key), ToNodeWithin(entry[1], depth + 1));
    }
    return MakeMap(entries);
  }
  if (IsNumpy(object, "ndarray")) return ToTensor(object);
  if (IsNumpyDType(object)) return ToText(Call(NumpyMember("dtype"), object).attr("name"));
  if (IsOfTvm(object)) throw nb::type_error("this is an object of TVM; pass it through `from_tvm`");
  if (PyCallable_Check(raw) != 0) return MakeFunction(Callback{Share(object)});
  throw nb::type_error(
      fmt::format("a value of type `{}` cannot be converted", Py_TYPE(raw)->tp_name).c_str());
}

}  // namespace

Node ToNode(nb::handle object) { return ToNodeWithin(object, 0); }

std::optional<Node> ToOperand(nb::handle object) {
  std::optional<Node> operand = ToOperandWithin(object, 0);
  if (operand) operand = ElementIfScalar(*std::move(operand));
  return operand;
}

bool IsNumpy(nb::handle object, const char* name) {
  const nb::object type = NumpyMember(name);
  return type && nb::isinstance(object, type);
}

std::optional<std::variant<int64_t, uint64_t>> ToInteger(nb::handle object) {
  int overflow = 0;
  const int64_t number = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow == 0) return number;
  const uint64_t large = PyLong_AsUnsignedLongLong(object.ptr());
  if (PyErr_Occurred() == nullptr) return large;
  PyErr_Clear();
  return std::nullopt;
}

void CheckNesting(uint32_t depth) {
  if (depth > limits::kNesting)
    Fail(codes::kLimitExceeded, "this value is nested more than {} levels deep", limits::kNesting);
}

nb::object ToString(std::string_view text) {
  if (PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogatepass"))
    return nb::steal(decoded);
  PyErr_Clear();
  return nb::bytes(text.data(), text.size());
}

std::string ToText(nb::handle object) {
  if (PyBytes_Check(object.ptr()))
    return {PyBytes_AS_STRING(object.ptr()), static_cast<size_t>(PyBytes_GET_SIZE(object.ptr()))};
  if (!PyUnicode_Check(object.ptr())) {
    throw nb::type_error(
        fmt::format("expected a string, not `{}`", Py_TYPE(object.ptr())->tp_name).c_str());
  }
  Py_ssize_t size = 0;
  if (const char* bytes = PyUnicode_AsUTF8AndSize(object.ptr(), &size))
    return {bytes, static_cast<size_t>(size)};
  PyErr_Clear();
  return ToText(object.attr("encode")("utf-8", "surrogatepass"));
}

std::shared_ptr<void> Share(nb::handle object) {
  return {object.inc_ref().ptr(), [](PyObject* held) {
            if (Py_IsInitialized() == 0) return;
            const GilHeld acquired;
            Py_DECREF(held);
          }};
}

PyObject* SolelyHeld(const std::shared_ptr<void>& shared) {
  return shared.use_count() == 1 ? static_cast<PyObject*>(shared.get()) : nullptr;
}

PyObject* SolelyHeld(const Node& node) {
  if (!node || node.get()->kind() != ir::Kind::kPackedFunc || !node.get()->unique()) return nullptr;
  const auto* callback = BodyOf(node).target<Callback>();
  return callback != nullptr ? SolelyHeld(callback->callable) : nullptr;
}

}  // namespace tvmscript::python
