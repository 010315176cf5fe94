#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// What a command takes, as plain data. Only command_line.cc sees CLI11, which is slow to compile.
namespace tvmscript::cli {

/// A flag, an option with a value, or a positional argument.
struct Option {
  /// `-j,--jobs`, `--color,!--no-color` or `FILE`.
  std::string names;
  /// What the help shows after the names.
  std::string value_name;
  std::string help;
  /// Gets the values that were given, and throws `Error` for a wrong one. Empty for a flag.
  std::function<void(std::span<const std::string>)> read;
  /// Gets false where a flag was given in its `!` form.
  std::function<void(bool)> set;
  /// Otherwise only the last value counts.
  bool is_repeated = false;
  bool is_required = false;
  /// Its heading in the help; empty for the first.
  std::string group;
  /// Earlier options that cannot be given with it.
  std::vector<const Option*> excludes;
};

/// The options of one command, in the order of its help. They borrow their targets.
class Options {
 public:
  template <class Value>
  using Choices = std::vector<std::pair<std::string, Value>>;

  [[nodiscard]] const std::deque<Option>& all() const { return options_; }
  /// The options that are added from here on stand under this heading.
  void StartGroup(std::string heading) { group_ = std::move(heading); }

  /// If `read` cannot store a value, the error says what was `expected`.
  Option& Add(std::string names, std::string value_name, std::string help, std::string expected,
              std::function<bool(const std::string&)> read);
  Option& AddText(std::string names, std::string value_name, std::string& target, std::string help);
  /// The arguments that are no options. If there are any, they replace what `target` holds.
  Option& AddOperands(std::string name, std::vector<std::string>& target, std::string help);
  /// Items between commas, perhaps in several uses. `add` throws `Error`.
  Option& AddList(std::string names, const std::string& item_name, std::string help,
                  std::function<void(std::string_view)> add);
  /// One that is only accepted.
  Option& AddIdleFlag(std::string names, std::string help);
  /// `--name` and `--no-name`.
  Option& AddToggle(const std::string& name, std::optional<bool>& target, std::string help);

  template <class Value>
  Option& AddFlag(std::string names, Value& target, Value value, std::string help) {
    Option& flag = AddIdleFlag(std::move(names), std::move(help));
    flag.set = [&target, value](bool is_on) {
      if (is_on) target = value;
    };
    return flag;
  }

  /// Decimal, where CLI11 would read `010` as octal.
  template <class Target>
  Option& AddNumber(std::string names, Target& target, uint32_t least, uint32_t most,
                    std::string help) {
    return AddRange(std::move(names), least, most, std::move(help),
                    [&target](uint32_t number) { target = number; });
  }

  template <class Value>
  Option& AddChoice(std::string names, Value& target, const Choices<Value>& choices,
                    std::string help) {
    std::string all;
    for (const auto& choice : choices) all += (all.empty() ? "" : "|") + choice.first;
    return Add(std::move(names), all, std::move(help), all,
               [&target, choices](const std::string& given) {
                 for (const auto& [name, value] : choices) {
                   if (name != given) continue;
                   target = value;
                   return true;
                 }
                 return false;
               });
  }

 private:
  Option& Keep(Option option);
  Option& AddRange(std::string names, uint32_t least, uint32_t most, std::string help,
                   std::function<void(uint32_t)> store);

  std::deque<Option> options_;
  std::string group_;
};

}  // namespace tvmscript::cli
