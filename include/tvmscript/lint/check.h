#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tvmscript/eval/evaluate.h"
#include "tvmscript/lint/rule.h"

/// Finds what TVM would reject, and bugs that it accepts.
namespace tvmscript::lint {

inline constexpr Code kCutOff("cut-off", Severity::kNote);

/// The rules that are on unless the user says otherwise.
std::vector<const Rule*> DefaultRules();

class Memory;

struct Options {
  eval::Options evaluation;
  std::vector<const Rule*> rules = DefaultRules();
  /// For checking one file again and again, or null. It changes no diagnostic, but the definitions
  /// that it spares count as not covered. An excerpt does not use it.
  Memory* memory = nullptr;
};

enum class Depth : uint8_t { kFully, kPartly, kNotAtAll };

/// How much of one definition, or of a macro that nothing calls, was checked.
struct Coverage {
  std::string name;
  Span name_span;
  Depth depth = Depth::kFully;
  /// Unless fully: the main cause, as one of a few fixed phrases, such as "factory parameters".
  std::string_view reason;
  uint32_t statements = 0;
  /// Those that were reached and understood, if only with unknown values.
  uint32_t evaluated_statements = 0;
};

struct Report {
  dialect::Version version = dialect::kNewest;
  /// By place.
  Diagnostics diagnostics;
  std::vector<Coverage> coverage;
};

/// False only if `text` holds no definition and no macro. Far faster than parsing.
bool MayHoldScript(std::string_view text);

/// Needs a stack of `limits::kStackBytes` for the deepest input.
Report Check(const syntax::Tree& tree, const Options& options = {});

}  // namespace tvmscript::lint
