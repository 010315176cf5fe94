#include "gil.h"

#include <unistd.h>

namespace tvmscript::python {
namespace {

[[noreturn]] void Park() {
  while (true) pause();
}

/// `call` is of Python's C API, so only the thread's end unwinds it. Inlined into a destructor, the
/// guard would not run.
template <class Call>
[[gnu::noinline]] auto OrPark(const Call& call) {
  struct Guard {
    bool has_returned = false;
    ~Guard() {
      if (!has_returned) Park();
    }
  } guard;
  const auto result = call();
  guard.has_returned = true;
  return result;
}

nb::object Checked(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

PyGILState_STATE Ensure() {
  if (Py_IsInitialized() == 0 && PyGILState_GetThisThreadState() == nullptr) Park();
  return OrPark([] { return PyGILState_Ensure(); });
}

}  // namespace

GilReleased::~GilReleased() {
  OrPark([&] {
    PyEval_RestoreThread(state_);
    return true;
  });
}

GilHeld::GilHeld() : state_(Ensure()) {}

nb::object CallWith(nb::handle callable, std::span<PyObject* const> arguments) {
  return Checked(OrPark([&] {
    return PyObject_Vectorcall(callable.ptr(), arguments.data(), arguments.size(), nullptr);
  }));
}

bool HasAttribute(nb::handle object, const char* name) {
  return OrPark([&] { return PyObject_HasAttrString(object.ptr(), name); }) != 0;
}

nb::object MemberOf(const char* module, const char* name) {
  return Checked(OrPark([&] { return PyImport_ImportModule(module); })).attr(name);
}

}  // namespace tvmscript::python
