#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tvmscript/base/source.h"
#include "tvmscript/ir/expr.h"
#include "tvmscript/ir/reflection.h"

/// A definition as the lines that a reader sees. Two outlines align as two texts do, so a loop that
/// one side lacks leaves its body in place.
namespace tvmscript::compare {

enum class Role : uint8_t {
  kStatement,  ///< A statement, binding or root, without its bodies.
  kClause,     ///< The `else` or `T.init()` before a second body.
  kResult,     ///< The value of a Relax function or branch.
  kItem,       ///< One of a list: a parameter, an axis, a region, a block's buffer.
  kEntry,      ///< An attribute.
  kField,      ///< A field that is always there, such as the type of the result.
};

struct Line {
  Role role = Role::kStatement;
  /// Null for a clause, for plain data and for `None`.
  const ir::Object* node = nullptr;
  /// The field that it stands for or in, unless it is a statement.
  const ir::Object* holder = nullptr;
  const ir::FieldInfo* field = nullptr;
  /// The key of an entry.
  std::string_view key;
  /// The value of an axis, or null.
  const ir::Expr* value = nullptr;
  /// Its own, or else the nearest.
  Span span;
  /// Whether it says only what the builder would infer from the other lines.
  bool is_inferred = false;
};

struct Unit : Line {
  static constexpr uint32_t kNone = UINT32_MAX;

  uint32_t parent = kNone;
  uint32_t depth = 0;
  /// The units below it end here.
  uint32_t end = 0;
  /// Whether it has bodies or members.
  bool is_head = false;
  /// The lines of a function or block that have no meaning apart from it.
  std::vector<Line> members;
};

/// In the order of the text. A module's functions are left out.
using Outline = std::vector<Unit>;
/// `source` is what the spans refer to, or null.
Outline OutlineOf(const ir::Object& root, const Source* source);

/// The variable that the line is the definition of, or null.
const ir::Var* DefinedBy(const Line& line);

}  // namespace tvmscript::compare
