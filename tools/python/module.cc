#include "bridge.h"
#include "tvmscript/base/error.h"

namespace tvmscript::python {
namespace {

void RaiseError(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    const nb::object text =
        nb::steal(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "backslashreplace"));
    const nb::object type = nb::module_::import_("tvmscript._errors").attr("Error");
    PyErr_SetObject(type.ptr(), type(text, ToString(error.code().name())).ptr());
  }
}

void Bind(nb::module_& module) {
  // The table of functions and the classes of nodes outlive the interpreter on purpose.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(RaiseError);
  module.attr("__version__") = TVMSCRIPT_VERSION;
  BindNodes(module);
  BindObjects(module);
  BindPasses(module);
  BindTensorExpressions(module);
}

}  // namespace
}  // namespace tvmscript::python

NB_MODULE(_core, module) { tvmscript::python::Bind(module); }
