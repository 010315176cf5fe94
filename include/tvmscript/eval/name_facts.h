#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tvmscript/dialect/signature.h"
#include "tvmscript/eval/evaluate.h"

namespace tvmscript::eval {

/// What an editor asks about the names of the main file.
struct NameFacts {
  /// What a name stands for.
  struct Meaning {
    enum class Kind : uint8_t {
      kOther,      ///< Python's own, or nothing worth telling.
      kUnknown,    ///< `text` says why; it is empty after a mistake.
      kConstant,   ///< `text` is its `repr`.
      kDType,      ///< `text` is its name.
      kNode,       ///< `node`
      kModule,     ///< The module being built, which `text` names.
      kNamespace,  ///< Of a dialect. `text` is its usual name, such as `R.nn`.
      kBuiltin,    ///< Likewise, or a method by its own name, with `parameters`.
      kFunction,   ///< A macro or a helper: `definition`, in `tree`.
    };

    Kind kind = Kind::kOther;
    std::string text;
    ir::Ref<ir::Object> node;
    std::vector<dialect::Parameter> parameters;
    const syntax::Node* definition = nullptr;
    const syntax::Tree* tree = nullptr;
    /// An object has taken the definition's first parameter.
    bool is_method = false;
  };

  static constexpr uint32_t kNowhere = UINT32_MAX;

  /// One reading of a name. A macro's names are read at each expansion.
  struct Mention {
    enum class Role : uint8_t {
      kUse,  ///< Also after a dot, in a size's quotes, or as the keyword of a macro's argument.
      kBinding,
      /// A use in a string that the file does not spell out. The span is empty, at the site.
      kHidden,
    };

    Span span;
    Role role = Role::kUse;
    /// Where the name starts that bound it, if the file has that place.
    uint32_t site = kNowhere;
    /// The first of the sites that are one variable, as are those of `y` in the two branches of a
    /// Relax `if`. Where that hangs on an unknown value, they are taken for one.
    uint32_t variable = kNowhere;
    /// An index of `meanings`.
    uint32_t meaning = 0;
  };

  /// A dotted name to look up at a place, where the text need not parse.
  struct Question {
    uint32_t offset = 0;
    std::vector<std::string> parts;
  };
  struct Member {
    std::string name;
    Meaning meaning;
  };

  /// Set by the caller.
  std::optional<Question> question;
  Meaning answer;
  /// Those of the answer, by name, unless it is one of Python's own values.
  std::vector<Member> members;

  /// The outermost definitions and macros, by place. One whose first lines do not parse is a
  /// `kError`.
  std::vector<const syntax::Node*> scripts;
  /// By place. A place has each of its sites, but only its first few meanings.
  std::vector<Mention> mentions;
  std::vector<Meaning> meanings;
};

/// `Evaluate`, which also fills `names`. They point into the `storage` of `options.facts`, which
/// must be set.
Result Evaluate(const syntax::Tree& tree, const Options& options, NameFacts& names);

}  // namespace tvmscript::eval
