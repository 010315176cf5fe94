#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/object.h"
#include "tvmscript/syntax/tree.h"

/// From a syntax tree to IR, without running any Python.
namespace tvmscript::eval {

struct Facts;

/// The world outside the file.
class Host {
 public:
  virtual ~Host() = default;
  /// The project's own file that `from` imports as `module`, after `dots` leading dots; null for a
  /// module from elsewhere. The tree must outlive the result, whose diagnostics may point into it.
  virtual const syntax::Tree* Import(const Source& from, std::string_view module,
                                     uint32_t dots) = 0;
  /// The dotted name of the package that `dots` leading dots mean in `from`, or empty.
  virtual std::string Package(const Source& /*from*/, uint32_t /*dots*/) { return {}; }
};

/// `-D name=value`. The value is a Python literal, or else a string.
struct Define {
  std::string name;
  std::string value;
};

struct Options {
  /// Nothing for the newest version that the file's own markers allow.
  std::optional<dialect::Version> version;
  /// `f` (the last definition so named), `factory.f`, `Module.f` or a line number. Empty for every
  /// outermost definition.
  std::string name;
  std::vector<Define> defines;
  /// Null if no other file may be read.
  Host* host = nullptr;
  /// Also report what leaves the IR intact but TVM rejects, such as a wrong annotation.
  bool verify = false;
  /// Null unless the caller wants them, and with them a reading of the macros that nothing calls.
  Facts* facts = nullptr;
  /// The most threads that may share the prim_funcs of a large dump, or 0 for one a core. The
  /// result is the same for any number. With `verify` or `facts` there is one.
  size_t threads = 1;
};

/// A value that a definition needs and the file does not tell.
struct Gap {
  /// Where it comes from, and why it is unknown: "`n` is a parameter of `make`".
  Label origin;
  /// The name that `-D` can set to close the gap, or empty.
  std::string name;
};

/// One `@I.ir_module`, `@T.prim_func` or `@R.function`.
struct Definition {
  /// With the functions and classes around it: `make.kernel`.
  std::string name;
  Span span;
  Span name_span;
  /// An `IRModule`, `PrimFunc` or `Function`; null if none could be built. Only a definition with
  /// no gaps and no errors is the one that TVM would build.
  ir::Ref<ir::Object> ir;
  std::vector<Gap> gaps;
};

struct Result {
  dialect::Version version = dialect::kNewest;
  std::vector<Definition> definitions;
  /// The tree's own and the evaluator's, by place. A `name` that selects nothing is an error.
  Diagnostics diagnostics;
};

/// Needs a stack of `limits::kStackBytes` for the deepest input.
Result Evaluate(const syntax::Tree& tree, const Options& options = {});

}  // namespace tvmscript::eval
