#include "command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <map>
#include <sstream>

#include "tvmscript/base/error.h"
#include "tvmscript/base/suggest.h"

namespace tvmscript::cli {
namespace {

constexpr int kHelpColumn = 30;

/// CLI11 would take the path `[a,b]` for a list of `a` and `b`. So such an argument gets a byte at
/// its end that none can hold, until it is read.
constexpr char kGuard = '\0';

/// Backwards, as CLI11 takes them.
std::vector<std::string> Guarded(int argc, const char* const* argv) {
  std::vector<std::string> arguments;
  for (int i = argc - 1; i > 0; --i) {
    std::string& argument = arguments.emplace_back(argv[i]);
    if (argument.starts_with('[') && argument.ends_with(']')) argument += kGuard;
  }
  return arguments;
}

CLI::Option* AddFlag(CLI::App& app, const Option& flag) {
  const auto set = [&flag](int64_t sign) { flag.set(sign > 0); };
  return app.add_flag_function(flag.names, set, flag.help)->take_last();
}

CLI::Option* AddWithValues(CLI::App& app, const Option& option) {
  const auto read = [&option](CLI::results_t values) {
    for (std::string& value : values) std::erase(value, kGuard);
    try {
      option.read(values);
    } catch (const Error& error) {
      throw CLI::ValidationError(option.names, error.what());
    }
    return true;
  };
  CLI::Option* added = app.add_option(option.names, read, option.help);
  added->type_name(option.value_name)->required(option.is_required);
  if (!option.is_repeated) return added->take_last();
  if (added->get_positional()) added->expected(1, -1)->allow_extra_args();
  return added->take_all();
}

void AddAll(CLI::App& app, const Options& options) {
  std::map<const Option*, CLI::Option*> twins;
  for (const Option& option : options.all()) {
    CLI::Option* twin = option.read ? AddWithValues(app, option) : AddFlag(app, option);
    if (!option.group.empty()) twin->group(option.group);
    for (const Option* other : option.excludes) twin->excludes(twins.at(other));
    twins[&option] = twin;
  }
}

/// Leaves out what CLI11 says of its own workings.
class HelpFormatter : public CLI::Formatter {
  std::string make_option_name(const CLI::Option* option, bool is_positional) const override {
    const std::string name = Formatter::make_option_name(option, is_positional);
    return name.substr(0, name.find("{false}"));
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string text = Formatter::make_option_opts(option);
    return text.substr(0, text.find(" Excludes:"));
  }
};

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("-V,--version", "tvmscript " TVMSCRIPT_VERSION);
    app_.footer("Exit status: 0 clean, 1 findings, 2 misuse or failure.");
    app_.formatter(std::make_shared<HelpFormatter>());
    app_.get_formatter()->column_width(kHelpColumn);
    app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app_.require_subcommand(0, 1);
    app_.failure_message([this](const CLI::App* /*app*/, const CLI::Error& error) {
      return ErrorLine(error.what() + SuggestCommand()) + "Run with `--help` for the usage.\n";
    });
    common_.AddChoice(
        "--color", colour_,
        {{"auto", Colour::kAuto}, {"always", Colour::kAlways}, {"never", Colour::kNever}},
        "When to use colour [default: on a terminal, unless NO_COLOR is set]");
    AddAll(app_, common_);
    for (const Command* command :
         {&kPrint, &kCheck, &kFormat, &kMigrate, &kDump, &kDiff, &kGraph, &kServer, &kRule})
      Add(*command);
  }

  Status Dispatch(int argc, const char* const* argv) {
    try {
      app_.parse(Guarded(argc, argv));
    } catch (const CLI::ParseError& error) {
      std::ostringstream text;
      const bool asked = app_.exit(error, text, text) == 0;
      const Console console(colour_);
      (asked ? console.out : console.err).Write(text.str());
      return asked ? Status::kClean : Status::kFailure;
    }
    const Console console(colour_);
    if (chosen_) return chosen_(console);
    console.err.Write(app_.help());
    return Status::kFailure;
  }

 private:
  [[nodiscard]] std::string SuggestCommand() const {
    const std::vector<std::string> unknown = app_.remaining();
    return chosen_ || unknown.empty() ? "" : DidYouMean(unknown.front(), names_);
  }

  /// Only the chosen command gets its options: adding all takes longer than printing a small file.
  void Add(const Command& command) {
    CLI::App& app = *app_.add_subcommand(command.name, command.summary)->group("Commands");
    names_.emplace_back(command.name);
    app.preparse_callback([this, &app, &command](size_t /*arguments*/) {
      chosen_ = command.declare(own_);
      AddAll(app, own_);
      AddAll(app, common_);
    });
  }

  CLI::App app_{"Reads, checks and prints TVMScript without running Python or TVM.", "tvmscript"};
  Colour colour_ = Colour::kAuto;
  std::vector<std::string_view> names_;
  Options common_;
  Options own_;
  Command::Runner chosen_;
};

}  // namespace

Status RunCommandLine(int argc, const char* const* argv) {
  return CommandLine().Dispatch(argc, argv);
}

}  // namespace tvmscript::cli
