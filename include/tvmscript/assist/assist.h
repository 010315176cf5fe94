#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/eval/evaluate.h"

/// What an editor asks about a text. Places are offsets of bytes, and each answer is empty outside
/// TVMScript.
namespace tvmscript::assist {

class Analysis;

struct Hover {
  Span span;
  /// As Python: a line for each thing that the name stands for, of which a macro may give several.
  std::string code;
};
std::optional<Hover> HoverAt(const Analysis& analysis, uint32_t cursor);

/// An inferred type or range, which belongs behind the name that ends at `offset`.
struct Hint {
  uint32_t offset;
  std::string text;
};
std::vector<Hint> HintsIn(const Analysis& analysis, Span span);

struct Place {
  const Source* source;
  Span span;
  friend bool operator==(const Place&, const Place&) = default;
};
/// The names that bind what is under the cursor. A macro's or a helper's may be in another file.
std::vector<Place> DefinitionsAt(const Analysis& analysis, uint32_t cursor);

struct Reference {
  Span span;
  bool binds = false;
};
/// By place. None for a name that Python binds, outside the scripts.
std::vector<Reference> ReferencesAt(const Analysis& analysis, uint32_t cursor);

inline constexpr Code kUnsafeRename("unsafe-rename");
/// The edits, in order, that rename what is under the cursor. Throws `Error` with `kUnsafeRename`
/// unless the file is sure to mean the same after them.
std::vector<Edit> Rename(const Analysis& analysis, uint32_t cursor, const std::string& name);

struct Heading {
  enum class Kind : uint8_t { kModule, kFunction, kBlock };

  Kind kind;
  std::string name;
  /// The decorator, or the function that opens the block.
  std::string detail;
  Span span;
  Span name_span;
  std::vector<Heading> children;
};
std::vector<Heading> Outline(const Analysis& analysis);

// The text around these two cursors need not parse. Each evaluates the source itself.

struct Completion {
  enum class Kind : uint8_t { kFunction, kNamespace, kDType, kValue, kKeyword };

  Kind kind;
  std::string text;
  std::string detail;
};
struct Completions {
  /// What each of them replaces.
  Span span;
  std::vector<Completion> items;
};
/// The members after a dot, or the keywords that a call can still take.
Completions Complete(const Source& source, const eval::Options& options, uint32_t cursor);

struct Signature {
  std::string text;
  /// Parts of `text`.
  std::vector<Span> parameters;
  /// The one that takes the argument at the cursor.
  std::optional<size_t> active;
};
std::optional<Signature> SignatureAt(const Source& source, const eval::Options& options,
                                     uint32_t cursor);

}  // namespace tvmscript::assist
