#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "console.h"
#include "options.h"

namespace tvmscript::cli {

/// The exit status. Of two outcomes, the greater counts.
enum class Status : uint8_t {
  kClean = 0,
  kFindings = 1,  ///< The input has errors or warnings.
  kFailure = 2,   ///< Misuse, or the command could not do its work.
};

struct Command {
  /// Owns the values of the options, and does the work once they are read.
  using Runner = std::function<Status(const Console&)>;

  const char* name;
  const char* summary;
  Runner (*declare)(Options& options);
};

/// The command of a `Declare(Options&, Arguments&)` and a `Run(const Arguments&, const Console&)`.
template <class Arguments>
constexpr Command CommandOf(const char* name, const char* summary) {
  return {name, summary, [](Options& options) -> Command::Runner {
            const auto arguments = std::make_shared<Arguments>();
            Declare(options, *arguments);
            return [arguments](const Console& console) { return Run(*arguments, console); };
          }};
}

/// Each is defined in the file of its name, and listed in command_line.cc.
extern const Command kPrint, kCheck, kFormat, kMigrate, kDump, kDiff, kGraph, kServer, kRule;

}  // namespace tvmscript::cli
