#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "tvmscript/eval/evaluate.h"
#include "tvmscript/ir/data_type.h"

/// Evaluation inside a running program, as the Python package's decorators do it. The names around
/// a definition are then the program's live objects, and its helpers are called and not read.
namespace tvmscript::eval {

struct Datum;

/// An object of the program, which the evaluator only holds and hands back.
using Foreign = std::shared_ptr<void>;

/// A container, by its contents.
struct Items {
  enum class Form : uint8_t { kTuple, kList, kDict, kSlice };
  Form form = Form::kTuple;
  /// A dict's keys and values in turn.
  std::vector<Datum> items;
  /// The program's own container, if it can change or has attributes of its own.
  Foreign original;
};

/// A built-in function or module by its usual name: `T.int32`, `R.nn`.
struct BuiltinName {
  std::string path;
};

/// A `def` or `class` in the program's source.
struct LiveCode {
  std::shared_ptr<const syntax::Tree> tree;
  const syntax::Node* statement = nullptr;
  /// What answers `kLookUp` for it.
  Foreign names;
};

/// A value that only one evaluation can use, such as a loop that has not been entered.
struct Loan {
  std::shared_ptr<const void> lender;
  size_t index = 0;
};

/// An operation that one side asks of the other, on the first operand.
struct Request {
  enum class Action : uint8_t {
    kCall,
    kAttribute,
    kItem,
    kOperator,
    kIterate,  ///< Gives a list.
    kTruth,
    kNode,  ///< Gives the IR that the operand stands for.
    // The rest are only asked of the program.
    kParameters,  ///< Gives the names of a function's positional parameters.
    kText,        ///< Gives the text by the format in `name`, which may also be `!s` or `!r`.
    kLookUp,      ///< Gives a tuple with the value of `name`, or an empty one.
    kNames,       ///< Gives the names that can be looked up.
  };
  Action action = Action::kCall;
  /// An attribute or a name; or an operator as Python's module `operator` calls it, such as `add`.
  std::string name;
  std::vector<Datum> operands;
  /// Of a call's last operands.
  std::vector<std::string> keywords;
};

/// A value on its way between the evaluator and the program. The default is None. A `Request`
/// stands for its result, which is computed where it is used.
struct Datum {
  std::variant<std::monostate, bool, int64_t, uint64_t, double, std::string, ir::DataType,
               ir::Ref<ir::Object>, Items, BuiltinName, LiveCode, Loan, Request, Foreign>
      value;
};

/// The evaluator, for the program to call. Throws `Error`.
class Session {
 public:
  virtual ~Session() = default;
  virtual Datum Perform(const Request& request) = 0;
};

class LiveHost : public Host {
 public:
  const syntax::Tree* Import(const Source& /*from*/, std::string_view /*module*/,
                             uint32_t /*dots*/) override {
    return nullptr;
  }
  /// Throws `Error` if the program fails. A call leaves the lists and dicts among its operands as
  /// the callee left them. Until it returns, the program may use `session`.
  virtual Datum Answer(Request& request, Session& session) = 0;
};

struct LiveOptions {
  dialect::Version version = dialect::kNewest;
  /// The file's markers conflict, so other releases' names are accepted.
  bool is_between_releases = false;
};

/// The `def` or `class` called `name` that is innermost around `row`; for row 0, the last one.
const syntax::Node* FindDefinition(const syntax::Tree& tree, std::string_view name, uint32_t row);

// These need a stack of `limits::kStackBytes`.

/// Whether the function stands in a class that `I.ir_module` decorates.
bool IsInModule(const LiveCode& function, LiveHost& host, LiveOptions options);
/// Builds one definition. `decorator` is such as `T.prim_func(private=True)`. The diagnostics point
/// into the trees of the `LiveCode` that was met.
Result EvaluateLive(const Datum& decorator, const LiveCode& code, LiveHost& host,
                    LiveOptions options);
/// Performs a request outside any definition, or throws `Error`. A result that only an evaluation
/// can hold, such as a type with symbols, is given as the request itself.
Datum PerformAlone(const Request& request, LiveHost& host, dialect::Version version);

}  // namespace tvmscript::eval
