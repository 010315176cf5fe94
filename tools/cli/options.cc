#include "options.h"

#include "tvmscript/base/fail.h"
#include "tvmscript/base/strings.h"

namespace tvmscript::cli {

Option& Options::Keep(Option option) {
  option.group = group_;
  return options_.emplace_back(std::move(option));
}

Option& Options::Add(std::string names, std::string value_name, std::string help,
                     std::string expected, std::function<bool(const std::string&)> read) {
  auto read_all = [expected = std::move(expected),
                   read = std::move(read)](std::span<const std::string> values) {
    for (const std::string& value : values) {
      if (!read(value)) Fail(codes::kInvalidSettings, "expected {}, not `{}`", expected, value);
    }
  };
  return Keep({std::move(names), std::move(value_name), std::move(help), std::move(read_all)});
}

Option& Options::AddText(std::string names, std::string value_name, std::string& target,
                         std::string help) {
  return Keep({std::move(names), std::move(value_name), std::move(help),
               [&target](std::span<const std::string> values) { target = values.back(); }});
}

Option& Options::AddOperands(std::string name, std::vector<std::string>& target, std::string help) {
  const auto read = [&target](std::span<const std::string> values) {
    target.assign(values.begin(), values.end());
  };
  return Keep(
      {.names = std::move(name), .help = std::move(help), .read = read, .is_repeated = true});
}

Option& Options::AddList(std::string names, const std::string& item_name, std::string help,
                         std::function<void(std::string_view)> add) {
  auto read = [add = std::move(add)](std::span<const std::string> values) {
    for (std::string_view rest : values) {
      do {
        add(Trim(TakeUntil(rest, ','), " \t\r\n"));
      } while (!rest.empty());
    }
  };
  return Keep({.names = std::move(names),
               .value_name = item_name + ",...",
               .help = std::move(help),
               .read = std::move(read),
               .is_repeated = true});
}

Option& Options::AddIdleFlag(std::string names, std::string help) {
  return Keep({.names = std::move(names), .help = std::move(help), .set = [](bool /*is_on*/) {}});
}

Option& Options::AddToggle(const std::string& name, std::optional<bool>& target, std::string help) {
  return Keep({.names = fmt::format("--{0},!--no-{0}", name),
               .help = std::move(help),
               .set = [&target](bool is_on) { target = is_on; }});
}

Option& Options::AddRange(std::string names, uint32_t least, uint32_t most, std::string help,
                          std::function<void(uint32_t)> store) {
  auto read = [least, most, store = std::move(store)](const std::string& value) {
    const int64_t number = ParseInteger(value).value_or(-1);
    const bool fits = number >= least && number <= most;
    if (fits) store(static_cast<uint32_t>(number));
    return fits;
  };
  return Add(std::move(names), "N", std::move(help), fmt::format("{} to {}", least, most),
             std::move(read));
}

}  // namespace tvmscript::cli
