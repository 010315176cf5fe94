#pragma once

#include "python.h"

/// Classes, and the objects that a prim_func makes of them while it is built.
namespace tvmscript::eval {

/// What a plain `class` statement binds. Its attributes are the names of its body and its base's.
class Class final : public Cell {
 public:
  Class(Interpreter& in, const Node& statement, Value base);
  [[nodiscard]] std::string Describe() const override;
  Value Attribute(Interpreter& in, std::string_view name) override;
  /// Only a prim_func can make an object, because host code that is not run might change one.
  Value Call(Interpreter& in, Arguments& arguments) override;

  /// Unbound if neither it nor a base has such a member.
  [[nodiscard]] Value Find(NameId member) const;
  /// Null if it has none.
  [[nodiscard]] const Class* base() const { return base_.As<Class>(); }

  const Node& statement;
  const File* file;
  /// Under `T.meta_class`: a script may assign its objects to names.
  bool is_meta = false;

 private:
  std::shared_ptr<Scope> body_;
  Value base_;
};

/// An object of a `Class`, or of one of TVM's, whose methods are built in.
class Instance final : public Cell {
 public:
  Instance(Interpreter& in, Value type);
  /// `name` must be static text.
  Instance(Interpreter& in, std::string_view name, std::span<const BuiltinRow> methods);

  [[nodiscard]] std::string Describe() const override;
  Value Attribute(Interpreter& in, std::string_view name) override;
  Value Subscript(Interpreter& in, const Value& index) override;
  Value Call(Interpreter& in, Arguments& arguments) override;

  /// `self.name = value`. Under an unknown condition, the attribute becomes unknown.
  void Set(Interpreter& in, std::string_view name, Value value);
  /// Makes every attribute unknown, since code that is not followed may have changed it.
  void Forget(const Value& unknown) { unknown_ = unknown; }
  /// Names the buffers that it holds after `name` and their attributes, unless it has a name.
  void Name(Interpreter& in, std::string_view name);
  /// Adds the names of its attributes and methods, but for the special ones.
  void List(const Interpreter& in, std::vector<std::string>& names) const;

  /// Null for one of TVM's.
  [[nodiscard]] const Class* type() const { return type_.As<Class>(); }
  [[nodiscard]] bool is_meta() const { return type() == nullptr || type()->is_meta; }

 private:
  Value type_;
  std::string_view name_;
  std::span<const BuiltinRow> methods_;
  /// A scope, which the interpreter clears, since an object may come to hold itself.
  std::shared_ptr<Scope> attributes_;
  std::vector<NameId> order_;
  Value unknown_;
  bool may_not_exist_;
  bool is_named_ = false;
};

Value MakeClass(Interpreter& in, const Node& statement);

/// Calls `__enter__`, then `body` with its result, and then `__exit__`.
void WithInstance(Interpreter& in, Instance& manager, Span span,
                  FunctionRef<void(const Value&)> body);

/// `property`, `super` and `T.meta_class`.
std::span<const BuiltinRow> ObjectBuiltins();

}  // namespace tvmscript::eval
