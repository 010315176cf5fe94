#include "bridge.h"

namespace tvmscript::python {
namespace {

void Bind(nb::module_& module) {
  // The table of functions and the classes of nodes outlive the interpreter on purpose.
  nb::set_leak_warnings(false);
  module.attr("__version__") = TVMSCRIPT_VERSION;
  BindNodes(module);
  BindObjects(module);
  BindPasses(module);
  BindTensorExpressions(module);
  BindScripts(module);
  BindLive(module);
}

}  // namespace
}  // namespace tvmscript::python

NB_MODULE(_core, module) { tvmscript::python::Bind(module); }
