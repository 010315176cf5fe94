#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <span>

/// The interpreter's lock, and calls of Python code, which can drop and retake it.
///
/// Once the interpreter is ending, Python before 3.14 ends any other thread that asks for the lock
/// with `pthread_exit`, and unwinding C++ frames that way aborts the process. So these park the
/// thread instead, as 3.14 does. Use them in place of nanobind's guards and call operator.
namespace tvmscript::python {

namespace nb = nanobind;

class GilReleased {
 public:
  GilReleased() : state_(PyEval_SaveThread()) {}
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;
  ~GilReleased();

 private:
  PyThreadState* state_;
};

class GilHeld {
 public:
  GilHeld();
  GilHeld(const GilHeld&) = delete;
  GilHeld& operator=(const GilHeld&) = delete;
  ~GilHeld() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

template <class Work>
auto WithoutGil(const Work& work) {
  const GilReleased released;
  return work();
}

nb::object CallWith(nb::handle callable, std::span<PyObject* const> arguments);

template <class... Objects>
nb::object Call(nb::handle callable, const Objects&... arguments) {
  return CallWith(callable, std::array<PyObject*, sizeof...(Objects)>{arguments.ptr()...});
}

bool HasAttribute(nb::handle object, const char* name);
/// A member of one of the package's modules, such as `tvmscript._live`.
nb::object MemberOf(const char* module, const char* name);

}  // namespace tvmscript::python
