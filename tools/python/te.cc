// What `tvmscript.te` calls. An operation travels as its node, and a tensor as its buffer.

#include <map>
#include <system_error>

#include "bridge.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/stack.h"
#include "tvmscript/library/convert.h"
#include "tvmscript/te/primitives.h"
#include "tvmscript/te/schedule.h"

namespace tvmscript::python {
namespace {

using ir::Expr;
using ir::IterVar;
using ir::List;
using ir::Ref;
using nb::handle;

[[noreturn]] void RefuseType(const char* argument, std::string_view wanted, handle given) {
  throw nb::type_error(
      fmt::format("`{}` takes {}, not `{}`", argument, wanted, Py_TYPE(given.ptr())->tp_name)
          .c_str());
}

/// Tensor expressions are IR of the newest release, and take no parts of another.
void CheckRelease(const Node& node, const char* argument) try {
  Provenance{.version = dialect::kNewest}.Merge(node.provenance());
} catch (const Error& error) {
  Fail(error.code(), "`{}`: {}", argument, error.what());
}

std::optional<te::Tensor> TensorOf(const ir::Object* node) {
  const auto* var = node != nullptr ? node->As<ir::Var>() : nullptr;
  return var != nullptr ? te::Tensor::Of(*var) : std::nullopt;
}

Ref<Expr> AsExpr(handle object, const char* argument) {
  const std::optional<Node> operand = ToOperand(object);
  if (!operand || (!IsOperand(*operand) && operand->As<Expr>() == nullptr))
    RefuseType(argument, "numbers and expressions", object);
  CheckRelease(*operand, argument);
  const std::optional<te::Tensor> tensor = TensorOf(operand->get());
  return tensor ? (*tensor)({}) : ToExpr(*operand);
}

Ref<Expr> AsOptionalExpr(handle object, const char* argument) {
  return object.is_none() ? nullptr : AsExpr(object, argument);
}

template <class T>
Ref<T> AsNode(handle object, const char* argument, std::string_view wanted) {
  const Node* node = HeldNode(object);
  if (node == nullptr || node->As<T>() == nullptr) RefuseType(argument, wanted, object);
  CheckRelease(*node, argument);
  return node->As<T>();
}

Ref<IterVar> AsAxis(handle object, const char* argument) {
  return AsNode<IterVar>(object, argument, "axes");
}

std::string AsText(handle object, const char* argument) {
  if (!nb::isinstance<nb::str>(object)) RefuseType(argument, "a string", object);
  return ToText(object);
}

int64_t AsCount(handle object, const char* argument) {
  const Ref<Expr> count = AsExpr(object, argument);
  if (!count->Is<ir::IntImm>() || !count->dtype().is_integer())
    RefuseType(argument, "a constant integer", object);
  const int64_t value = count->To<ir::IntImm>().value;
  if (value < 0 && count->dtype().is_uint())
    Fail(codes::kInvalidCall, "`{}` is too large", argument);
  return value;
}

ir::DataType AsDType(handle object) try {
  return ToDataType(ToNode(object));
} catch (const Error& error) {
  Fail(error.code(), "`dtype`: {}", error.what());
}

/// Each item of a sequence, or a lone item, through `convert`.
template <class Convert>
auto AsList(handle object, const char* argument, Convert convert) {
  std::vector<decltype(convert(object, argument))> items;
  const Node* node = HeldNode(object);
  if (PyList_Check(object.ptr()) || PyTuple_Check(object.ptr()) ||
      (node != nullptr && node->As<ir::Array>() != nullptr)) {
    for (const handle item : object) items.push_back(convert(item, argument));
  } else {
    items.push_back(convert(object, argument));
  }
  return items;
}

/// From a range, a pair of ends or None.
Ref<ir::Range> AsRange(handle dom) {
  if (dom.is_none()) return nullptr;
  if (const Node* node = HeldNode(dom); node != nullptr && node->As<ir::Range>() != nullptr)
    return node->As<ir::Range>();
  const List<Expr> ends = AsList(dom, "dom", AsExpr);
  if (ends.size() != 2) RefuseType("dom", "a `Range` or a pair of its ends", dom);
  return te::Interval(ends[0], ends[1]);
}

te::Tensor AsTensor(handle source, const char* argument = "tensor") {
  const std::optional<te::Tensor> tensor =
      te::Tensor::Of(*AsNode<ir::Var>(source, argument, "tensors"));
  if (!tensor) RefuseType(argument, "tensors", source);
  return *tensor;
}

te::Operation AsOperation(handle node, const char* argument = "op") {
  const std::optional<te::Operation> op =
      te::Operation::Of(*AsNode<ir::Object>(node, argument, "operations"));
  if (!op) RefuseType(argument, "operations", node);
  return *op;
}

Node NodeOf(const te::Operation& op) { return Ref<ir::Object>(op.node()); }
Node NodeOf(const te::Tensor& tensor) { return tensor.source(); }
Node NodeOf(const te::Stage& stage) { return NodeOf(stage.op()); }
Node NodeOf(const te::Stage::Loop& loop) { return loop.axis; }
template <class T>
Node NodeOf(const Ref<T>& node) {
  return node;
}

nb::tuple TupleOf(const auto& items) {
  nb::list list;
  for (const auto& item : items) list.append(ToPython(NodeOf(item)));
  return nb::tuple(list);
}

nb::object CallWithItems(handle callable, const nb::tuple& items) {
  return CallWith(callable, {PySequence_Fast_ITEMS(items.ptr()), items.size()});
}

/// A value that a Python object owns. Freeing it recurses over expressions, in any thread.
template <class T>
class Owned {
 public:
  explicit Owned(T value) : value_(std::make_unique<T>(std::move(value))) {}
  Owned(Owned&&) noexcept = default;
  Owned& operator=(Owned&&) = delete;
  ~Owned() {
    try {
      if (value_) RunOnLargeStack([&] { value_ = nullptr; });
    } catch (const std::system_error&) {
      value_ = nullptr;  // A stack of the usual size is enough.
    }
  }

  T& operator*() const { return *value_; }
  T* operator->() const { return value_.get(); }

 private:
  std::unique_ptr<T> value_;
};

using Reduction = Owned<te::Reduction>;
using Schedule = Owned<te::Schedule>;

/// By type key. The interpreter's lock guards it.
std::map<std::string, nb::object, std::less<>>& TheClasses() {
  static auto& classes = *new std::map<std::string, nb::object, std::less<>>;
  return classes;
}

void BindPrimitives(nb::module_& module) {
  Def(module, "intrinsic", [](handle name, const nb::dict& operands) -> Node {
    List<Expr> args;
    for (const auto [key, value] : operands) args.push_back(AsExpr(value, ToText(key).c_str()));
    return te::Call(ToText(name), std::move(args));
  });
  Def(module, "binary", [](handle kind, handle a, handle b) -> Node {
    return arith::Apply(KindNamed(kind), AsExpr(a, "a"), AsExpr(b, "b"));
  });
  Def(module, "limit", [](handle dtype, bool largest) -> Node {
    return (largest ? arith::MaxValue : arith::MinValue)(AsDType(dtype));
  });
  Def(module, "axis", [](handle dom, handle name, handle iter_type, handle thread_tag) -> Node {
    const int64_t type = AsCount(iter_type, "iter_type");
    if (type < 0 || type >= std::ssize(IterVar::kTypeNames))
      Fail(codes::kInvalidCall, "`iter_type` cannot be {}", type);
    const std::string tag = AsText(thread_tag, "thread_tag");
    return te::Axis(AsRange(dom), AsText(name, "name"), static_cast<IterVar::IterType>(type), tag);
  });
  Def(module, "buffer", [](handle shape, handle dtype, handle name, handle data, handle strides) {
    const Ref<ir::Var> pointer =
        data.is_none() ? nullptr : AsNode<ir::Var>(data, "data", "a variable");
    return Node(te::Buffer(AsList(shape, "shape", AsExpr), AsDType(dtype), AsText(name, "name"),
                           pointer, AsList(strides, "strides", AsExpr)));
  });
}

void BindReductions(nb::module_& module) {
  nb::class_<Reduction>(module, "Reduction")
      .def_prop_ro("source", [](const Reduction& self) { return TupleOf(self->source); })
      .def_prop_ro("axis", [](const Reduction& self) { return TupleOf(self->axis); });
  Def(module, "reduce", [](handle kind, handle expr, handle axis, handle where, handle init) {
    return Reduction(te::Reduce(KindNamed(kind), AsExpr(expr, "expr"), AsList(axis, "axis", AsAxis),
                                AsOptionalExpr(where, "where"), AsOptionalExpr(init, "init")));
  });
  Def(module, "reduce_with",
      [](handle fcombine, handle fidentity, handle expr, handle axis, handle where, handle init) {
        te::Reduction reduction{.source = AsList(expr, "expr", AsExpr),
                                .axis = AsList(axis, "axis", AsAxis),
                                .where = AsOptionalExpr(where, "where")};
        if (!init.is_none()) reduction.init = AsList(init, "init", AsExpr);
        nb::list dtypes;
        for (const Ref<Expr>& source : reduction.source)
          dtypes.append(ToString(source->dtype().Name()));
        reduction.combiner = te::Combiner(
            AsList(CallWithItems(fidentity, nb::tuple(dtypes)), "fidentity", AsExpr),
            [&](const List<Expr>& x, const List<Expr>& y) {
              return AsList(Call(fcombine, TupleOf(x), TupleOf(y)), "fcombine", AsExpr);
            });
        return Reduction(std::move(reduction));
      });
}

Node Compute(const nb::tuple& shape, handle names, handle fcompute, handle name, handle attrs) {
  const auto body = [&](const List<Expr>& indices) -> te::Body {
    const nb::object result = CallWithItems(fcompute, TupleOf(indices));
    if (nb::isinstance<Reduction>(result)) return *nb::cast<const Reduction&>(result);
    return AsList(result, "fcompute", AsExpr);
  };
  const Node annotations = ToNode(attrs);
  if (annotations && annotations.As<ir::Map>() == nullptr)
    RefuseType("attrs", "a dict with strings for keys", attrs);
  return NodeOf(te::Compute(AsList(shape, "shape", AsExpr), AsList(names, "varargs_names", AsText),
                            body, AsText(name, "name"), annotations.As<ir::Map>()));
}

void BindOperations(nb::module_& module) {
  Def(module, "placeholder", [](handle shape, handle dtype, handle name) {
    return NodeOf(
        te::Placeholder(AsList(shape, "shape", AsExpr), AsDType(dtype), AsText(name, "name")));
  });
  Def(module, "compute", Compute);
  Def(module, "scan", [](handle init, handle update, handle state, handle name) {
    const std::vector<te::Tensor> inits = AsList(init, "init", AsTensor);
    const std::vector<te::Tensor> updates = AsList(update, "update", AsTensor);
    const std::vector<te::Tensor> states = AsList(state, "state_placeholder", AsTensor);
    const std::string text = AsText(name, "name");
    return NodeOf(te::Scan(inits, updates, states, text));
  });

  Def(module, "load", [](handle tensor, handle indices) -> Node {
    return AsTensor(tensor)(AsList(indices, "indices", AsExpr));
  });
  Def(module, "op", [](handle tensor) { return NodeOf(AsTensor(tensor).op()); });
  Def(module, "shape", [](handle tensor) { return TupleOf(AsTensor(tensor).shape()); });
  Def(module, "value_index", [](handle tensor) { return AsTensor(tensor).value_index(); });

  Def(module, "set_class", [](handle type_key, handle type) {
    TheClasses()[ToText(type_key)] = nb::borrow(reinterpret_cast<PyObject*>(ToNodeType(type)));
  });
  Def(module, "attrs", [](handle op) {
    const ir::Map* attrs = AsOperation(op).attrs();
    return attrs != nullptr ? Node(Ref<ir::Map>(attrs)) : MakeMap({});
  });
  Def(module, "name", [](handle op) { return ToString(AsOperation(op).name()); });
  Def(module, "num_outputs", [](handle op) { return AsOperation(op).num_outputs(); });
  Def(module, "output", [](handle op, handle index) {
    return NodeOf(AsOperation(op).output(AsCount(index, "index")));
  });
  const auto list = [&](const char* name, auto part) {
    module.def(name, [part](handle op) { return TupleOf((AsOperation(op).*part)()); });
  };
  list("input_tensors", &te::Operation::input_tensors);
  list("axes", &te::Operation::axis);
  list("reduce_axes", &te::Operation::reduce_axis);
  list("body", &te::Operation::body);
  list("init", &te::Operation::init);
  list("update", &te::Operation::update);
  list("state_placeholder", &te::Operation::state_placeholder);
}

/// From pairs of a tensor or a variable, and the buffer that is bound to it or None.
std::vector<te::Argument> AsArguments(const nb::list& pairs) {
  std::vector<te::Argument> args;
  for (const handle pair : pairs) {
    const Ref<ir::Var> var = AsNode<ir::Var>(pair[0], "args", "tensors and variables");
    const std::optional<te::Tensor> tensor = te::Tensor::Of(*var);
    const nb::object bound = pair[1];
    const Ref<ir::Var> buffer =
        bound.is_none() ? nullptr : AsNode<ir::Var>(bound, "binds", "buffers");
    args.push_back(tensor ? te::Argument(*tensor, buffer) : te::Argument(var));
  }
  return args;
}

/// By `schedule`, or in plain loops if that is None.
Node Lower(handle schedule, const nb::list& pairs, handle name) {
  const std::vector<te::Argument> args = AsArguments(pairs);
  const std::string symbol = AsText(name, "name");
  return {schedule.is_none() ? te::CreatePrimFunc(args, symbol)
                             : nb::cast<const Schedule&>(schedule)->Lower(args, symbol),
          {.version = dialect::kNewest}};
}

void BindSchedules(nb::module_& module) {
  using te::Stage;
  const auto mark = [](void (Stage::*method)(const IterVar&)) {
    return [method](Stage& stage, handle axis) { (stage.*method)(*AsAxis(axis, "axis")); };
  };
  const auto split = [](Stage& stage, handle axis, handle count, bool is_factor) {
    const Ref<IterVar> whole = AsAxis(axis, "axis");
    const auto [outer, inner] = is_factor ? stage.Split(*whole, AsCount(count, "factor"))
                                          : stage.SplitInto(*whole, AsCount(count, "nparts"));
    return TupleOf(List<IterVar>{outer, inner});
  };
  const auto bind = [](Stage& stage, handle axis, handle thread) {
    stage.Bind(*AsAxis(axis, "axis"), *AsAxis(thread, "thread"));
  };
  const auto any = nb::arg().none();
  nb::class_<Stage>(module, "Stage")
      .def("loops", [](const Stage& stage) { return TupleOf(stage.loops()); })
      .def("split", split, any, any, any)
      .def("fuse",
           [](Stage& stage, handle axes) { return Node(stage.Fuse(AsList(axes, "axes", AsAxis))); })
      .def("reorder",
           [](Stage& stage, handle axes) { stage.Reorder(AsList(axes, "axes", AsAxis)); })
      .def("parallel", mark(&Stage::Parallel), any)
      .def("vectorize", mark(&Stage::Vectorize), any)
      .def("unroll", mark(&Stage::Unroll), any)
      .def("bind", bind, any, any);
  nb::class_<Schedule>(module, "Schedule")
      .def("__init__",
           [](Schedule* self, handle ops) {
             new (self) Schedule(te::Schedule(AsList(ops, "ops", AsOperation)));
           })
      .def("ops", [](const Schedule& schedule) { return TupleOf(schedule->stages()); })
      .def(
          "stage",
          [](Schedule& schedule, handle op) -> Stage& { return (*schedule)[AsOperation(op)]; }, any,
          nb::rv_policy::reference_internal);
  Def(module, "lower", Lower);
}

}  // namespace

PyTypeObject* TensorExpressionClass(const ir::Object& node) {
  const std::optional<te::Operation> op = te::Operation::Of(node);
  if (!op && !TensorOf(&node)) return nullptr;
  const auto found = TheClasses().find(op ? op->type_key() : te::Tensor::type_key());
  return found != TheClasses().end() ? reinterpret_cast<PyTypeObject*>(found->second.ptr())
                                     : nullptr;
}

Node ElementIfScalar(Node node) {
  const std::optional<te::Tensor> tensor = TensorOf(node.get());
  return tensor && tensor->shape().empty() ? Node((*tensor)({})) : std::move(node);
}

void BindTensorExpressions(nb::module_& module) {
  nb::module_ te = module.def_submodule("te");
  BindPrimitives(te);
  BindReductions(te);
  BindOperations(te);
  BindSchedules(te);
}

}  // namespace tvmscript::python
