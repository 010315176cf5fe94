#pragma once

#include <nanobind/nanobind.h>

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "gil.h"
#include "tvmscript/library/node.h"

/// What every file of the extension needs: nodes as Python objects, and back.
///
/// A bound function takes and returns `Node`. `Node::To<T>` and `ToExpr` give typed references, any
/// `ir::Ref` converts to a `Node`, and an `Error` arrives as `tvmscript.Error`. A new part of the
/// module is one `Bind` function, declared below and called in module.cc.
namespace tvmscript::python {

void BindNodes(nb::module_& module);
void BindObjects(nb::module_& module);
void BindPasses(nb::module_& module);
void BindTensorExpressions(nb::module_& module);
void BindScripts(nb::module_& module);
void BindLive(nb::module_& module);

/// An instance of the node's class. Plain data comes as Python's own, and null as None.
nb::object ToPython(Node node);
/// Raises `TypeError` unless it is a subclass of `tvmscript.Object`.
PyTypeObject* ToNodeType(nb::handle type);
/// The node of an instance, or null for any other object. Throws if it was moved away.
const Node* HeldNode(nb::handle object);
/// Any value that `tvmscript.convert` takes, with its numbers and strings left as plain data.
/// Raises `TypeError` for others.
Node ToNode(nb::handle object);
/// The same, but takes the reference out of what `_move()` gave.
Node TakeNode(nb::handle object);
/// `ToNode` of a node, a number or what has `asobject`; nothing for any other object. A tensor
/// without dimensions gives its element.
std::optional<Node> ToOperand(nb::handle object);
/// Nothing if the `int` has more than 64 bits.
std::optional<std::variant<int64_t, uint64_t>> ToInteger(nb::handle object);
/// Throws past `limits::kNesting`. A list can hold itself.
void CheckNesting(uint32_t depth);
/// The class of a tensor or an operation of `te`; null for any other node.
PyTypeObject* TensorExpressionClass(const ir::Object& node);
/// The element of a tensor without dimensions. Any other node stays.
Node ElementIfScalar(Node node);
/// From the name of a class of nodes.
ir::Kind KindNamed(nb::handle name);
/// Whether it is of NumPy's class `name`. NumPy is not imported for that.
bool IsNumpy(nb::handle object, const char* name);

/// A string, or bytes if the text is not UTF-8.
nb::object ToString(std::string_view text);
/// From a string or bytes.
std::string ToText(nb::handle object);
/// From a name such as `0.27`.
dialect::Version ToVersion(nb::handle name);

/// A reference that may be dropped by any thread, and after the interpreter has ended.
std::shared_ptr<void> Share(nb::handle object);
/// The object of such a reference if there is no copy of it, and else null. Only then may its
/// holder report it to the garbage collector.
PyObject* SolelyHeld(const std::shared_ptr<void>& shared);
/// The same for the callable of a `Function`; null for any other node.
PyObject* SolelyHeld(const Node& node);

/// `module.def` for positional parameters, of which each may be None.
template <class Result, class... Args>
void Def(nb::module_& module, const char* name, Result (*function)(Args...)) {
  module.def(name, function, (static_cast<void>(sizeof(Args)), nb::arg().none())...);
}
template <class Lambda>
void Def(nb::module_& module, const char* name, const Lambda& lambda) {
  Def(module, name, +lambda);
}

}  // namespace tvmscript::python

/// It converts only when the call is made, where it may throw. So it is not for use inside
/// `std::vector` and the like: take a list as one `Node`.
template <>
struct nanobind::detail::type_caster<tvmscript::Node> {
  using Value = tvmscript::Node;
  static constexpr auto Name = const_name("object");  // NOLINT(readability-identifier-naming)
  template <class T>
  using Cast = Value;
  template <class T>
  static constexpr bool can_cast() {
    return true;
  }

  bool from_python(handle object, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    source = object;
    return true;
  }
  explicit operator Value() const { return tvmscript::python::ToNode(source); }
  static handle from_cpp(Value node, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
    return tvmscript::python::ToPython(std::move(node)).release();
  }

  handle source;
};
