#include "objects.h"

#include <algorithm>
#include <array>

#include "../admission.h"
#include "../live/captured.h"
#include "../members.h"
#include "../steps.h"
#include "host_scope.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/build/buffers.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

/// With any other special method, an object would not behave as it does here.
constexpr auto kModelledSpecials = std::to_array<std::string_view>(
    {"__call__", "__enter__", "__exit__", "__getitem__", "__init__", "__repr__", "__str__"});

class Property final : public Cell {
 public:
  explicit Property(Value getter) : getter(std::move(getter)) {}
  [[nodiscard]] std::string Describe() const override { return "a property"; }

  Value getter;
};

class Method final : public Cell {
 public:
  Method(Value function, Value self) : function_(std::move(function)), self_(std::move(self)) {}
  [[nodiscard]] std::string Describe() const override { return function_.Describe(); }
  Value Call(Interpreter& in, Arguments& arguments) override {
    arguments.items.insert(arguments.items.begin(), {"", self_, arguments.span});
    return Invoke(in, function_, arguments);
  }
  [[nodiscard]] const Value& function() const { return function_; }

 private:
  Value function_;
  Value self_;
};

bool IsStatic(const Closure& function) {
  static constexpr auto kStatic = std::to_array<std::string_view>({"staticmethod"});
  return function.definition.kind == Kind::kFunction &&
         HasDecorator(*function.file->tree, function.definition, kStatic);
}

/// A member of a class, as its object `self` has it.
Value Bound(Interpreter& in, const Value& member, const Value& self) {
  if (const auto* property = member.As<Property>()) return Invoke(in, property->getter, {self}, {});
  const auto* function = member.As<Closure>();
  return function != nullptr && !IsStatic(*function) ? Value::New<Method>(member, self) : member;
}

/// `super()`
class Super final : public Cell {
 public:
  Super(const Class* base, Value self) : base_(base), self_(std::move(self)) {}
  [[nodiscard]] std::string Describe() const override { return "`super()`"; }
  Value Attribute(Interpreter& in, std::string_view name) override {
    const Value member = base_ != nullptr ? base_->Find(in.Id(name)) : Value();
    if (!member.is_bound()) Fail(codes::kUnsupported, "`{}` is not found in a base class", name);
    return Bound(in, member, self_);
  }

 private:
  const Class* base_;
  Value self_;
};

Value MakeSuper(Call& call) {
  const Value self = call.in.Lookup(call.in.Id("self"));
  const auto* object = call.Rest(0).empty() ? self.As<Instance>() : nullptr;
  for (const Class* type = object != nullptr ? object->type() : nullptr; type != nullptr;
       type = type->base()) {
    if (type->file == call.in.context.file && type->statement.span.Contains(call.span))
      return Value::New<Super>(type->base(), self);
  }
  return call.in.Unknown(call.span, "this `super` is not run");
}

Value MarkAsMeta(Call& call) {
  auto* type = call[0].As<Class>();
  if (type == nullptr)
    Fail(codes::kTypeMismatch, "`T.meta_class` takes a class, not {}", call[0].Describe());
  type->is_meta = true;
  return call[0];
}

void RequireModelled(Interpreter& in, const Class& type) {
  in.Step(type.statement.back().count);
  for (const Node& member : type.statement.back().children()) {
    if (member.kind != Kind::kFunction) continue;
    const std::string_view name = type.file->tree->Spelling(member[syntax::kNamePart].symbol());
    if (name.starts_with("__") && name.ends_with("__") &&
        std::ranges::count(kModelledSpecials, name) == 0)
      Fail(codes::kUnsupported, "objects with a `{}` are not modelled", name);
  }
  if (type.base() != nullptr) RequireModelled(in, *type.base());
}

void NameBuffers(Interpreter& in, const Value& value, const std::string& name) {
  const Interpreter::Nested nested(in);
  CountSearch(in, name.size());
  const auto* load = value.As<ir::TensorLoad>();
  const ir::Var* buffer = load != nullptr ? load->source.get() : value.As<ir::Var>();
  if (buffer != nullptr && buffer->is_buffer() && buffer->name.empty()) {
    CheckEncodable(name);
    NameOwn(in, *buffer, name);
  } else if (auto* object = value.As<Instance>(); object != nullptr && object->is_meta()) {
    object->Name(in, name);
  } else if (const auto* sequence = value.As<Sequence>()) {
    for (size_t i = 0; i < sequence->items.size(); ++i)
      NameBuffers(in, sequence->items[i], fmt::format("{}_{}", name, i));
  } else if (const auto* dict = value.As<Dict>()) {
    for (size_t i = 0; const auto& [key, item] : dict->entries) {
      NameBuffers(in, item,
                  key.is_text() ? fmt::format("{}_{}", name, key.text())
                                : fmt::format("{}_item{}", name, i));
      ++i;
    }
  }
}

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"T.meta_class", "cls", MarkAsMeta, dialect::Since(dialect::Version::k25)},
    {"property", "fget, *accessors: any, **options: any",
     [](Call& call) { return Value::New<Property>(call[0]); }},
    {"super", "*arguments: any", MakeSuper},
});

}  // namespace

Class::Class(Interpreter& in, const Node& statement, Value base)
    : statement(statement),
      file(in.context.file),
      is_meta(base.As<Class>() != nullptr && base.As<Class>()->is_meta),
      body_(HostScope::New(in, *file, statement, in.context.scope)),
      base_(std::move(base)) {}

std::string Class::Describe() const {
  return fmt::format("the class `{}`", file->tree->Spelling(statement[syntax::kNamePart].symbol()));
}

Value Class::Find(NameId member) const {
  Value value;
  for (const Class* type = this; type != nullptr && !value.is_bound(); type = type->base())
    value = type->body_->lazy->Find(member);
  return value;
}

Value Class::Attribute(Interpreter& in, std::string_view name) {
  Value member = Find(in.Id(name));
  if (!member.is_bound()) Fail(codes::kUnsupported, "`{}` is not found in {}", name, Describe());
  return member;
}

Value Class::Call(Interpreter& in, Arguments& arguments) {
  const Value initializer = Find(in.Id("__init__"));
  if (in.context.tir == nullptr || (!initializer.is_bound() && !arguments.items.empty()))
    Fail(codes::kUnsupported, "this object of {} is not modelled", Describe());
  RequireModelled(in, *this);
  Value object = Value::New<Instance>(in, Value::Share(*this));
  if (!initializer.is_bound()) return object;
  Value result = Invoke(in, Bound(in, initializer, object), arguments);
  if (result.is_unknown()) return result;
  return object;
}

Instance::Instance(Interpreter& in, std::string_view name, std::span<const BuiltinRow> methods)
    : name_(name),
      methods_(methods),
      attributes_(std::make_shared<Scope>(nullptr)),
      may_not_exist_(in.context.may_not_run) {
  in.ClearAtEnd(attributes_);
}

Instance::Instance(Interpreter& in, Value type) : Instance(in, "", {}) { type_ = std::move(type); }

std::string Instance::Describe() const {
  return type() != nullptr ? "an object of " + type()->Describe() : fmt::format("a `{}`", name_);
}

Value Instance::Attribute(Interpreter& in, std::string_view name) {
  if (unknown_.is_bound()) return unknown_;
  if (const Value* own = attributes_->Find(in.Id(name))) return *own;
  const Value self = Value::Share(*this);
  const Value member =
      type() != nullptr ? type()->Find(in.Id(name)) : FindMethod(in, methods_, self, name);
  if (member.is_bound()) return Bound(in, member, self);
  // A base may be set up in ways that are not followed, and TVM's classes have more than is here.
  if (type() == nullptr || type()->base() != nullptr || name.starts_with("__"))
    Fail(codes::kUnsupported, "`{}` of {} is not modelled", name, Describe());
  return Cell::Attribute(in, name);
}

void Instance::List(const Interpreter& in, std::vector<std::string>& names) const {
  for (const NameId id : order_) names.emplace_back(in.Spelling(id));
  for (const BuiltinRow& row : methods_) names.emplace_back(row.name);
  for (const Class* owner = type(); owner != nullptr; owner = owner->base()) {
    for (const Node& member : owner->statement.back().children()) {
      if (member.kind == Kind::kFunction)
        names.emplace_back(owner->file->tree->Spelling(member[syntax::kNamePart].symbol()));
    }
  }
  std::erase_if(names, [](const std::string& name) { return name.starts_with("__"); });
}

const Closure* ClosureOfMethod(const Value& method) {
  const auto* bound = method.As<Method>();
  return bound != nullptr ? bound->function().As<Closure>() : nullptr;
}

Value Instance::Subscript(Interpreter& in, const Value& index) {
  return Invoke(in, Attribute(in, "__getitem__"), {index}, {});
}

Value Instance::Call(Interpreter& in, Arguments& arguments) {
  const Interpreter::Nested nested(in);
  return Invoke(in, Attribute(in, "__call__"), arguments);
}

void Instance::Set(Interpreter& in, std::string_view name, Value value) {
  const NameId id = in.Id(name);
  const Value member = type() != nullptr ? type()->Find(id) : Value();
  if (!value.is_bound() || member.is_unknown() || member.As<Property>() != nullptr)
    Fail(codes::kUnsupported, "this change of `{}` is not run", name);
  if (attributes_->Find(id) == nullptr) order_.push_back(id);
  // The condition's gap is on record.
  const bool is_doubtful = in.context.may_not_run && !may_not_exist_;
  attributes_->Bind(id, is_doubtful ? Interpreter::StillUnknown() : std::move(value));
}

void Instance::Name(Interpreter& in, std::string_view name) {
  if (std::exchange(is_named_, true)) return;
  for (const NameId id : order_)
    NameBuffers(in, *attributes_->Find(id), fmt::format("{}_{}", name, in.Spelling(id)));
}

Value MakeClass(Interpreter& in, const Node& statement) {
  const std::span<const Node> bases = statement[syntax::kParametersPart].children();
  Value base = bases.size() == 1 && bases[0].kind != Kind::kKeyword ? Eval(in, bases[0]) : Value();
  const bool is_enum = base.tag() == Value::Tag::kBuiltin && base.builtin().name == "enum.IntEnum";
  if (!bases.empty() && !is_enum && base.As<Class>() == nullptr) {
    Fail(codes::kUnsupported, "the bases of the class `{}` are not modelled",
         in.Spelling(statement[syntax::kNamePart]));
  }
  return Value::New<Class>(in, statement, std::move(base));
}

void WithInstance(Interpreter& in, Instance& manager, Span span,
                  FunctionRef<void(const Value&)> body) {
  body(Invoke(in, manager.Attribute(in, "__enter__"), {}, span));
  Invoke(in, manager.Attribute(in, "__exit__"), std::vector(3, Value::None()), span);
}

std::span<const BuiltinRow> ObjectBuiltins() { return kRows; }

}  // namespace tvmscript::eval
