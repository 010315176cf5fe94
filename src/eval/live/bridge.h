#pragma once

#include <unordered_map>

#include "../builtin.h"
#include "tvmscript/eval/live.h"

namespace tvmscript::eval {

/// One interpreter's connection to a running program. It is the interpreter's host, and the
/// program's session.
class Bridge final : public Host, public Session {
 public:
  Bridge(const syntax::Tree& tree, LiveHost& program, LiveOptions options);

  [[nodiscard]] Interpreter& in() { return in_; }
  /// The scope in which `code` stands.
  Context ContextOf(const LiveCode& code);

  Value ToValue(const Datum& datum);
  Datum ToDatum(const Value& value, uint32_t depth = 0);
  /// Whether `ToDatum` has made a `Loan`.
  [[nodiscard]] bool has_lent() const { return !loans_.empty(); }

  /// Asks the program. `span` is the call's, which whatever the program builds gets.
  Value Ask(Request::Action action, std::string_view name, std::span<const Value> operands,
            std::vector<std::string> keywords = {}, Span span = {});
  Value Wrap(const Foreign& object);
  /// Whether the value is the copy of a container of the program.
  [[nodiscard]] bool IsCopy(const Value& value) const { return copies_.contains(value.cell()); }

  /// Whether the node is the program's, and was not made by this evaluation or for it.
  [[nodiscard]] bool IsCaptured(const ir::Object& node) const;

  Datum Perform(const Request& request) override;
  const syntax::Tree* Import(const Source& from, std::string_view module, uint32_t dots) override {
    return program_.Import(from, module, dots);
  }

 private:
  /// A node that has passed between the program and the evaluator.
  struct Crossed {
    ir::Ref<ir::Object> node;
    bool is_captured;
  };
  /// `kOffered` comes from the program, and is captured from the first node that has other holders.
  enum class Owner : uint8_t { kEvaluator, kOffered, kProgram };

  void NoteCrossing(const ir::Object& node, Owner owner);
  Value FromItems(const Items& container);
  Value FromName(std::string_view path);
  Value Compute(const Request& request);
  Value Attribute(const Value& owner, std::string_view name);
  void TakeOver(const Value& container, const Datum& changed);

  LiveHost& program_;
  Options options_;
  Interpreter in_;
  std::shared_ptr<Scope> world_;
  std::unordered_map<const syntax::Tree*, const File*> files_;
  std::unordered_map<const void*, Value> objects_;
  std::unordered_map<const Cell*, std::pair<Value, Foreign>> copies_;
  std::unordered_map<const ir::Object*, Crossed> crossed_;
  std::shared_ptr<const void> identity_ = std::make_shared<char>();
  std::vector<Value> loans_;
  Span call_;
  /// An unknown value that the program has asked for and could not be given, or unbound.
  Value withheld_;
};

/// A live object.
class ForeignValue final : public Cell {
 public:
  ForeignValue(Bridge& bridge, Foreign object) : bridge(bridge), object(std::move(object)) {}
  [[nodiscard]] std::string Describe() const override { return "a Python object"; }
  Value Attribute(Interpreter& in, std::string_view name) override;
  Value Subscript(Interpreter& in, const Value& index) override;
  Value Call(Interpreter& in, Arguments& arguments) override;

  Bridge& bridge;
  Foreign object;
};

/// The operator that Python's module `operator` calls `name`, and the reverse.
syntax::Op OperatorNamed(std::string_view name);
std::string_view NameOfOperator(syntax::Op op);

}  // namespace tvmscript::eval
