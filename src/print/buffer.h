#pragma once

#include "printer.h"
#include "tvmscript/ir/layout.h"
#include "tvmscript/ir/stmt.h"

/// Buffers: their uses, and the arguments that declare them.
namespace tvmscript::print {

/// The buffer's name. A buffer that is not in scope is declared on the way.
std::string_view BufferName(Printer& p, const ir::Var& buffer);
/// The buffer as a value: its name, or `x.source` for a scalar.
void PrintBuffer(Printer& p, const ir::Var& buffer);
void PrintLoad(Printer& p, const ir::TensorLoad& load);
void PrintStore(Printer& p, const ir::BufferStore& store);
/// A range of one element is written as its index, unless `always_slices`.
void PrintRegion(Printer& p, const ir::TensorRegion& region, bool always_slices = false);

/// Whether the buffer's one element is written as its bare name.
bool PrintsAsScalar(const Printer& p, const ir::Var& buffer);

struct BufferForm {
  /// The pointer that the declaration names; null if it names none.
  const ir::Expr* data = nullptr;
  /// Whether a new pointer may be left implicit, and then be called `A.data`.
  bool owns_data = true;
  bool always_dtype = false;
  /// Whether the name of the function already says the scope.
  bool implied_scope = false;
  /// For a parameter: whether to write an extent in quotes.
  const FunctionRef<bool(const ir::Expr&)>* quotes = nullptr;
};

/// `(n, 4), "int8", scope="local"` for a buffer that is already named. Variables that are new in it
/// are defined in `home`: implicitly where a reader would make them, else by a declaration.
void PrintBufferArguments(Printer& p, const ir::Var& buffer, Frame& home,
                          const BufferForm& form = {});

/// `A: T.Buffer((n, 4), "int8")`. `quotes` is as in `BufferForm`.
void PrintBufferParameter(Printer& p, const ir::Var& buffer,
                          const FunctionRef<bool(const ir::Expr&)>* quotes = nullptr);
/// `A = T.function((n, 4), ...)` as a statement of the current frame.
void PrintBufferDefinition(Printer& p, const ir::Var& buffer, std::string_view function,
                           const ir::Object* source = nullptr);

}  // namespace tvmscript::print
