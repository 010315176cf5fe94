#include "command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <sstream>

#include "tvmscript/base/error.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/format/format.h"
#include "tvmscript/syntax/name.h"

namespace tvmscript::cli {
namespace {

constexpr const char* kPrinterGroup = "Printer options";
constexpr const char* kSelectionGroup = "Rules and files";
constexpr uint32_t kMostJobs = 1024;
constexpr int kHelpColumn = 30;
constexpr uint32_t kWidestIndent = 16;

/// An option whose value `read` stores. If it cannot, the error says what was `expected`.
CLI::Option* AddOption(CLI::App& app, const std::string& name, const std::string& value_name,
                       const std::string& help, const std::string& expected,
                       const std::function<bool(const std::string&)>& read) {
  const auto read_all = [=](const CLI::results_t& values) {
    for (const std::string& value : values) {
      if (!read(value)) {
        throw CLI::ValidationError(name, "expected " + expected + ", not `" + value + "`");
      }
    }
    return true;
  };
  return app.add_option(name, read_all, help)->type_name(value_name);
}

template <class Enum>
CLI::Option* AddChoice(CLI::App& app, const std::string& name, Enum& target,
                       const std::vector<std::pair<std::string, Enum>>& choices,
                       const std::string& help) {
  const std::string names = CLI::detail::join(
      choices, [](const auto& choice) { return choice.first; }, "|");
  return AddOption(app, name, names, help, names, [&target, choices](const std::string& value) {
    const auto found = std::find_if(choices.begin(), choices.end(),
                                    [&](const auto& choice) { return choice.first == value; });
    if (found != choices.end()) target = found->second;
    return found != choices.end();
  });
}

/// An option that takes a decimal number. CLI11 would read `010` as octal.
template <class Target>
CLI::Option* AddNumber(CLI::App& app, const std::string& name, Target& target, uint32_t least,
                       uint32_t most, const std::string& help) {
  const std::string range = std::to_string(least) + " to " + std::to_string(most);
  return AddOption(app, name, "N", help, range, [&target, least, most](const std::string& value) {
    uint32_t number = 0;
    const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
    target = number;
    return error == std::errc() && *end == '\0' && number >= least && number <= most;
  });
}

void AddVersion(CLI::App& app, const std::string& name, const std::string& help,
                std::optional<dialect::Version>& version) {
  const std::string range = Name(dialect::kOldest) + " to " + Name(dialect::kNewest);
  AddOption(app, name, "VERSION", help, range, [&version](const std::string& value) {
    version = dialect::ParseVersion(value);
    return version.has_value();
  });
}

void AddVersion(CLI::App& app, workspace::SettingsOptions& settings) {
  AddVersion(app, "--tvm-version",
             "The release of TVM, " + Name(dialect::kOldest) + " to " + Name(dialect::kNewest) +
                 " [default: the setting, or told from each file]",
             settings.overrides.tvm_version);
}

void AddSettingsFile(CLI::App& app, workspace::SettingsOptions& settings) {
  CLI::Option* config = app.add_option("--config", settings.config,
                                       "The settings to use in place of the nearest pyproject.toml")
                            ->type_name("FILE");
  app.add_flag("--isolated", settings.isolated, "Read no settings file")->excludes(config);
}

void AddSettingsOptions(CLI::App& app, workspace::SettingsOptions& settings,
                        std::string& stdin_filename) {
  app.add_option("--stdin-filename", stdin_filename, "The path that `-` stands for")
      ->type_name("PATH");
  AddSettingsFile(app, settings);
}

void AddJobs(CLI::App& app, size_t& jobs) {
  AddNumber(app, "-j,--jobs", jobs, 1, kMostJobs, "The most threads to use [default: one a core]");
}

/// How to read a file: for every command that evaluates it.
void AddInputOptions(CLI::App& app, workspace::SettingsOptions& settings,
                     std::vector<eval::Define>& defines, std::string& stdin_filename) {
  AddVersion(app, settings);
  AddOption(app, "-D,--define", "NAME=VALUE",
            "Set a name that a definition captures to a Python literal or a string", "NAME=VALUE",
            [&defines](const std::string& value) {
              const size_t equals = value.find('=');
              const std::string name = value.substr(0, equals);
              if (equals == std::string::npos || !syntax::IsName(name)) return false;
              defines.push_back({name, value.substr(equals + 1)});
              return true;
            })
      ->take_all();
  AddSettingsOptions(app, settings, stdin_filename);
}

/// Which definitions of a file to read, and how.
void AddChoices(CLI::App& app, InputOptions& options) {
  app.add_option("--name", options.evaluation.name,
                 "Only `f`, `factory.f`, `Module.f` or the definition at a line number")
      ->type_name("NAME");
  app.add_option("--pass", options.pass,
                 "The dump of a log or folder: its index, its pass, or `before:PASS` [default: -1]")
      ->type_name("PASS");
  options.evaluation.threads = 0;
  AddJobs(app, options.evaluation.threads);
  AddInputOptions(app, options.settings, options.evaluation.defines, options.stdin_filename);
}

/// One file and the definitions in it: for commands that write the IR out.
void AddSelection(CLI::App& app, std::string& path, InputOptions& options) {
  app.add_option("FILE", path,
                 "A script, a log, a DumpIR folder, a .json graph, or `-` for standard input")
      ->type_name("")
      ->required();
  AddChoices(app, options);
}

void AddPrinterOptions(CLI::App& app, print::Options& options) {
  const auto name = [&](const char* flag, std::string& target, const char* help) {
    app.add_option(flag, target, help)->type_name("NAME")->group(kPrinterGroup);
  };
  const auto dtype = [&](const char* flag, ir::DataType& target, const char* help) {
    const auto read = [&target](const std::string& value) {
      const std::optional<ir::DataType> parsed = ir::DataType::Parse(value);
      target = parsed.value_or(target);
      return parsed.has_value();
    };
    AddOption(app, flag, "DTYPE", help, "a dtype", read)->group(kPrinterGroup);
  };
  const auto flag = [&](const char* spelling, bool& target, const char* help) {
    const auto flip = [&target, value = !target] { target = value; };
    app.add_flag_callback(spelling, flip, help)->group(kPrinterGroup);
  };
  name("--print-as", options.name, "The name to print for the module or function");
  name("--module-alias", options.module_alias,
       "What functions call their module; empty for its name [default: cls]");
  name("--ir-prefix", options.ir_prefix, "The name of the IR dialect [default: I]");
  name("--tir-prefix", options.tir_prefix, "The name of the TIR dialect [default: T]");
  name("--relax-prefix", options.relax_prefix, "The name of the Relax dialect [default: R]");
  AddNumber(app, "--indent", options.indent, 1, kWidestIndent,
            "The spaces of one level [default: 4]")
      ->group(kPrinterGroup);
  dtype("--int-dtype", options.int_dtype, "Integers that print as bare numbers [default: int32]");
  dtype("--float-dtype", options.float_dtype, "Floats that print as bare numbers [default: none]");
  flag("--no-sugar", options.sugar, "Spell out `T.grid`, `T.axis.remap` and the root block");
  flag("--no-inferred-types", options.inferred_types, "Leave out Relax types that can be inferred");
  flag("--type-params", options.type_params, "Write `def f[n]` in place of `TypeVar`");
  flag("--line-numbers", options.line_numbers, "Number the lines");
  flag("--show-meta", options.show_meta, "Put tensor constants in a `metadata` table");
  flag("--imports", options.imports, "Write real imports, so that Python can load the text");
}

void Declare(CLI::App& app, PrintCommand& command) {
  AddSelection(app, command.path, command.input);
  app.add_flag("--list-passes", command.lists_passes, "Only list the dumps of a log or folder");
  AddPrinterOptions(app, command.printer);
}

void Declare(CLI::App& app, DumpCommand& command) {
  AddSelection(app, command.path, command.input);
  AddChoice(app, "--format", command.format,
            {{"tree", DumpFormat::kTree}, {"tvm", DumpFormat::kTvm}},
            "Nested with spans, or the graph that `tvm.ir.load_json` reads [default: tree]");
}

void Declare(CLI::App& app, DiffCommand& command) {
  app.add_option("FILE", command.paths,
                 "Two files, each perhaps as `file.py::name`; or one log or DumpIR folder")
      ->type_name("")
      ->take_all()
      ->required();
  AddChoices(app, command.input);
  for (const size_t side : {0, 1}) {
    const std::string flag = side == 0 ? "--old-" : "--new-";
    const std::string file = side == 0 ? " for the first file" : " for the second file";
    AddVersion(app, flag + "tvm-version", "As `--tvm-version`," + file, command.versions[side]);
    app.add_option(flag + "pass", command.passes[side], "As `--pass`," + file)->type_name("PASS");
  }
  CLI::Option* format =
      AddChoice(app, "--output-format", command.writes_json, {{"text", false}, {"json", true}},
                "How to write the differences [default: text]");
  CLI::Option* brief = app.add_flag_callback(
      "-q,--brief", [&command] { command.detail = compare::Detail::kBrief; },
      "Only list the functions that differ");
  app.add_flag_callback(
         "--full", [&command] { command.detail = compare::Detail::kFull; }, "Cut no text short")
      ->excludes(brief);
  app.add_flag("--git", command.is_for_git,
               "Be git's diff driver: take its arguments, and exit with 0")
      ->excludes(format);
}

void Declare(CLI::App& app, GraphCommand& command) {
  AddSelection(app, command.path, command.input);
  AddChoice(app, "--format", command.format,
            {{"dot", graph::Format::kDot}, {"mermaid", graph::Format::kMermaid}},
            "For Graphviz or for Mermaid [default: dot]");
  app.add_option("--from", command.graph.from,
                 "Only what this function calls, or this variable feeds")
      ->type_name("NAME");
  AddNumber(app, "--depth", command.graph.depth, 0, UINT32_MAX,
            "Only this many calls or operators deep");
}

/// An option that takes items between commas, and may be repeated. `add` throws `Error`.
void AddList(CLI::App& app, const std::string& name, const std::string& value_name,
             const std::string& help, const std::function<void(const std::string&)>& add) {
  const auto add_all = [=](const std::string& value) {
    try {
      for (const std::string& item : CLI::detail::split(value, ','))
        add(CLI::detail::trim_copy(item));
    } catch (const Error& error) {
      throw CLI::ValidationError(name, error.what());
    }
    return true;
  };
  AddOption(app, name, value_name + ",...", help, "", add_all)->take_all()->group(kSelectionGroup);
}

void AddPaths(CLI::App& app, std::vector<std::string>& paths) {
  app.add_option(
         "PATH", paths,
         "Files, folders to search for .py, .ipynb and .md, or `-` for standard input [default: .]")
      ->type_name("");
}

void AddFileSelection(CLI::App& app, workspace::Choices& choices) {
  AddList(app, "--exclude", "PATTERN", "Leave these out, in place of the `exclude` setting",
          [&](const std::string& pattern) {
            (choices.exclude ? *choices.exclude : choices.exclude.emplace())
                .Add(pattern, workspace::WorkingFolder());
          });
  AddList(app, "--extend-exclude", "PATTERN", "Leave these out too",
          [&](const std::string& pattern) {
            choices.extend_exclude.Add(pattern, workspace::WorkingFolder());
          });
  const auto toggle = [&](const char* flags, std::optional<bool>& target, const char* help) {
    app.add_flag_function(
           flags, [&target](int64_t sign) { target = sign > 0; }, help)
        ->take_last()
        ->group(kSelectionGroup);
  };
  toggle("--force-exclude,!--no-force-exclude", choices.force_exclude,
         "Exclude even the files that are named");
  toggle("--respect-gitignore,!--no-respect-gitignore", choices.respect_gitignore,
         "Leave out what git ignores [default: yes]");
}

void AddCheckSelection(CLI::App& app, workspace::Choices& choices) {
  AddList(app, "--select", "RULE", "Only these rules, or ALL", [&](const std::string& name) {
    (choices.select ? *choices.select : choices.select.emplace()).Add(name, false);
  });
  AddList(app, "--extend-select", "RULE", "These rules too",
          [&](const std::string& name) { choices.extend_select.Add(name, false); });
  AddList(app, "--ignore", "RULE", "Not these rules",
          [&](const std::string& name) { choices.ignore.Add(name, true); });
  AddFileSelection(app, choices);
  AddOption(app, "--baseline", "FILE", "Report only the findings that this file lacks", "a path",
            [&](const std::string& path) { return !choices.baseline.emplace(path).empty(); })
      ->group(kSelectionGroup);
}

void AddCheckActions(CLI::App& app, workspace::Action& chosen) {
  using workspace::Action;
  std::vector<CLI::Option*> earlier;
  const auto add = [&](const char* flag, Action action, const char* help) {
    CLI::Option* option = app.add_flag_callback(
        flag, [&chosen, action] { chosen = action; }, help);
    for (CLI::Option* other : earlier) option->excludes(other);
    earlier.push_back(option);
  };
  add("--fix", Action::kFix, "Make the safe fixes, and report what is left");
  add("--diff", Action::kDiff, "Show the fixes as a diff, and change nothing");
  add("--write-baseline", Action::kWriteBaseline, "Accept these files' findings into the baseline");
  add("--show-files", Action::kListFiles, "Only list the files that would be checked");
}

void Declare(CLI::App& app, CheckCommand& command) {
  using workspace::OutputFormat;
  workspace::CheckOptions& check = command.check;
  AddPaths(app, check.paths);
  AddInputOptions(app, check.settings, check.defines, check.stdin_filename);
  AddCheckActions(app, check.action);
  AddChoice(app, "--output-format", command.format,
            {{"text", OutputFormat::kText},
             {"concise", OutputFormat::kConcise},
             {"json", OutputFormat::kJson},
             {"github", OutputFormat::kGithub},
             {"sarif", OutputFormat::kSarif}},
            "How to write the findings [default: text]");
  app.add_flag("--statistics", command.shows_statistics,
               "Count the findings by rule, and say how much was checked");
  app.add_flag("-q,--quiet", command.is_quiet, "Write no summary");
  app.add_flag("-e,--exit-zero", command.exits_zero, "Exit with 0 even if there are findings");
  AddJobs(app, check.threads);
  AddCheckSelection(app, check.settings.overrides);
}

void AddTransformOptions(CLI::App& app, TransformCommand& command) {
  using workspace::TransformMode;
  workspace::TransformOptions& files = command.files;
  AddPaths(app, files.paths);
  CLI::Option* check = app.add_flag_callback(
      "--check", [&files] { files.mode = TransformMode::kCheck; },
      "Name the files that would change, and change nothing");
  app.add_flag_callback(
         "--diff", [&files] { files.mode = TransformMode::kDiff; },
         "Show the changes as a diff, and change nothing")
      ->excludes(check);
  AddSettingsOptions(app, files.settings, files.stdin_filename);
  app.add_flag("-q,--quiet", command.is_quiet, "Write no summary");
  AddJobs(app, files.threads);
  AddFileSelection(app, files.settings.overrides);
}

void Declare(CLI::App& app, FormatCommand& command) {
  AddTransformOptions(app, command);
  workspace::Choices& choices = command.files.settings.overrides;
  AddNumber(app, "--line-length", choices.line_length, 1, format::kLongestLine,
            "The width to fill [default: the setting, ruff's, black's, or 88]");
  app.add_flag_function(
         "--only-fmt-off,!--no-only-fmt-off",
         [&choices](int64_t sign) { choices.only_fmt_off = sign > 0; },
         "Format only inside `fmt: off` regions")
      ->take_last();
}

void Declare(CLI::App& app, MigrateCommand& command) {
  const std::string range = Name(dialect::kOldest) + " to " + Name(dialect::kNewest);
  AddOption(app, "--to", "VERSION", "The release to move to [default: " + Name(command.to) + "]",
            range, [&to = command.to](const std::string& value) {
              const std::optional<dialect::Version> version = dialect::ParseVersion(value);
              to = version.value_or(to);
              return version.has_value();
            });
  AddVersion(app, command.transform.files.settings);
  app.add_flag("--list-steps", command.lists_steps, "List the steps, and change nothing");
  AddList(app, "--select", "STEP", "Only these steps, and those that cannot wait",
          [&](const std::string& name) { command.steps.push_back(&migrate::RequireStep(name)); });
  AddTransformOptions(app, command.transform);
}

void Declare(CLI::App& app, ServerCommand& command) {
  AddVersion(app, command.settings);
  AddSettingsFile(app, command.settings);
  app.add_flag("--stdio")->description("Has no effect, but some editors pass it");
}

void Declare(CLI::App& app, RuleCommand& command) {
  CLI::Option* name =
      app.add_option("NAME", command.name, "The rule to explain [default: list them]")
          ->type_name("");
  app.add_flag("--all", command.shows_all, "Explain every rule, as Markdown")->excludes(name);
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
    app_.option_defaults()->take_last();
    app_.formatter(std::make_shared<HelpFormatter>());
    app_.get_formatter()->column_width(kHelpColumn);
    app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app_.require_subcommand(0, 1);
    app_.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
      return ErrorLine(error.what()) + "Run with `--help` for the usage.\n";
    });
    AddColour(app_);

    Add<PrintCommand>("print", "Print a file's definitions as TVM's canonical text");
    Add<CheckCommand>("check", "Report the mistakes in files, without running them");
    Add<FormatCommand>("format", "Lay out the TVMScript definitions in files");
    Add<MigrateCommand>("migrate", "Move files to a later release of TVM");
    Add<DumpCommand>("dump", "Write the IR of a file's definitions as JSON");
    Add<DiffCommand>("diff", "Compare two files as IR, or show what each pass of a log changed");
    Add<GraphCommand>("graph", "Draw a module's calls or a Relax function's dataflow");
    Add<ServerCommand>("server", "Serve an editor, by the Language Server Protocol");
    Add<RuleCommand>("rule", "List the rules of `check`, or explain one");
  }

  Status Dispatch(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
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
  void AddColour(CLI::App& app) {
    AddChoice(app, "--color", colour_,
              {{"auto", Colour::kAuto}, {"always", Colour::kAlways}, {"never", Colour::kNever}},
              "When to use colour [default: on a terminal, unless NO_COLOR is set]");
  }

  template <class Command>
  void Add(const std::string& name, const std::string& summary) {
    CLI::App& app = *app_.add_subcommand(name, summary)->group("Commands");
    const auto command = std::make_shared<Command>();
    Declare(app, *command);
    AddColour(app);
    app.callback([this, command] {
      chosen_ = [command](const Console& console) { return Run(*command, console); };
    });
  }

  CLI::App app_{"Reads, checks and prints TVMScript without running Python or TVM.", "tvmscript"};
  Colour colour_ = Colour::kAuto;
  std::function<Status(const Console&)> chosen_;
};

}  // namespace

Status RunCommandLine(int argc, const char* const* argv) {
  return CommandLine().Dispatch(argc, argv);
}

}  // namespace tvmscript::cli
