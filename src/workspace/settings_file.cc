#include "settings_file.h"

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <algorithm>
#include <array>

#include "paths.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/file.h"
#include "tvmscript/base/function_ref.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/format/format.h"

namespace tvmscript::workspace {
namespace {

/// toml++ counts as `Position` does.
uint32_t Offset(const Source& source, toml::source_position position) {
  const Span line = source.Line(position.line);
  uint32_t offset = line.begin;
  for (uint32_t column = 1; column < position.column && offset < line.end; ++column)
    offset += std::max(utf8::Decode(source.Text({offset, line.end})).bytes, uint32_t{1});
  return offset;
}

Diagnostic Mistake(const Source& source, const toml::source_region& region, std::string message) {
  const uint32_t begin = Offset(source, region.begin);
  // An empty span at the very start would mean no place.
  const uint32_t least = begin == 0 && !source.text().empty() ? 1 : begin;
  return Diagnostic::At(codes::kInvalidSettings, source,
                        {begin, std::max(least, Offset(source, region.end))}, std::move(message));
}

std::optional<uint32_t> ReadLineLength(const Source& source, const toml::node& node,
                                       Diagnostics& mistakes) {
  const int64_t length = node.value_exact<int64_t>().value_or(0);
  if (length >= 1 && length <= format::kLongestLine) return length;
  mistakes.push_back(Mistake(source, node.source(),
                             fmt::format("expected a number from 1 to {}", format::kLongestLine)));
  return std::nullopt;
}

/// Another tool's file may be a template that is not TOML yet. With a NUL, we cannot tell whose.
bool MayMention(const Source& source, std::string_view tool) {
  const std::string& text = source.text();
  return text.find(tool) != std::string::npos || text.find('\0') != std::string::npos;
}

/// Reads the values of one table, and reports every one that is wrong.
class TableReader {
 public:
  TableReader(const Source& source, const std::string& folder, Diagnostics& mistakes)
      : source_(source), folder_(folder), mistakes_(mistakes) {}

  Choices Read(const toml::node& node) {
    Choices choices;
    if (const toml::table* table = Table(node, "a table of settings")) {
      for (const auto& [key, value] : *table) ReadKey(key, value, choices);
    }
    return choices;
  }

 private:
  struct Key {
    std::string_view name;
    void (*read)(TableReader& reader, const toml::node& value, Choices& choices);
  };

  void ReadKey(const toml::key& key, const toml::node& value, Choices& choices) {
    using Node = const toml::node&;
    using Reader = TableReader&;
    static constexpr std::array kKeys{
        Key{"tvm-version", [](Reader r, Node v, Choices& c) { c.tvm_version = r.Version(v); }},
        Key{"select", [](Reader r, Node v, Choices& c) { c.select = r.Names(v, false); }},
        Key{"extend-select",
            [](Reader r, Node v, Choices& c) { c.extend_select = r.Names(v, false); }},
        Key{"ignore", [](Reader r, Node v, Choices& c) { c.ignore = r.Names(v, true); }},
        Key{"per-file-ignores",
            [](Reader r, Node v, Choices& c) { c.per_file_ignores = r.PerFile(v); }},
        Key{"exclude", [](Reader r, Node v, Choices& c) { c.exclude = r.Files(v); }},
        Key{"extend-exclude", [](Reader r, Node v, Choices& c) { c.extend_exclude = r.Files(v); }},
        Key{"force-exclude", [](Reader r, Node v, Choices& c) { c.force_exclude = r.Flag(v); }},
        Key{"respect-gitignore",
            [](Reader r, Node v, Choices& c) { c.respect_gitignore = r.Flag(v); }},
        Key{"baseline", [](Reader r, Node v, Choices& c) { c.baseline = r.Path(v); }},
        Key{"line-length", [](Reader r, Node v, Choices& c) { c.line_length = r.Length(v); }},
        Key{"only-fmt-off", [](Reader r, Node v, Choices& c) { c.only_fmt_off = r.Flag(v); }},
    };
    std::vector<std::string_view> names;
    for (const Key& known : kKeys) {
      if (known.name == key.str()) return known.read(*this, value, choices);
      names.push_back(known.name);
    }
    Report(key.source(),
           fmt::format("no setting is named `{}`{}", key.str(), DidYouMean(key.str(), names)));
  }

  void Report(const toml::source_region& region, std::string message) {
    mistakes_.push_back(Mistake(source_, region, std::move(message)));
  }

  void Expected(const toml::node& node, std::string_view what) {
    Report(node.source(), fmt::format("expected {}", what));
  }

  /// Reports at `region` what `work` throws.
  void Try(const toml::source_region& region, FunctionRef<void()> work) {
    try {
      work();
    } catch (const Error& error) {
      Report(region, error.what());
    }
  }

  const toml::table* Table(const toml::node& node, std::string_view what) {
    if (!node.is_table()) Expected(node, what);
    return node.as_table();
  }

  void ForEachString(const toml::node& node, std::string_view what,
                     FunctionRef<void(const std::string&)> add) {
    if (!node.is_array()) return Expected(node, fmt::format("an array of {}s", what));
    for (const toml::node& item : *node.as_array()) {
      if (item.is_string()) {
        Try(item.source(), [&] { add(item.as_string()->get()); });
      } else {
        Expected(item, fmt::format("a {} in quotes", what));
      }
    }
  }

  std::optional<bool> Flag(const toml::node& node) {
    if (!node.is_boolean()) Expected(node, "`true` or `false`");
    return node.value_exact<bool>();
  }

  std::optional<dialect::Version> Version(const toml::node& node) {
    const std::optional<dialect::Version> version =
        dialect::ParseVersion(node.value_exact<std::string>().value_or(""));
    if (!version) {
      Expected(node, fmt::format(R"(a version in quotes, from `"{}"` to `"{}"`)",
                                 Name(dialect::kOldest), Name(dialect::kNewest)));
    }
    return version;
  }

  std::optional<uint32_t> Length(const toml::node& node) {
    return ReadLineLength(source_, node, mistakes_);
  }

  std::optional<std::string> Path(const toml::node& node) {
    const std::string path = node.value_exact<std::string>().value_or("");
    if (!path.empty()) return Join(folder_, path);
    Expected(node, "a path in quotes");
    return std::nullopt;
  }

  RuleNames Names(const toml::node& node, bool to_ignore) {
    RuleNames names;
    ForEachString(node, "rule name", [&](const std::string& name) { names.Add(name, to_ignore); });
    return names;
  }

  Patterns Files(const toml::node& node) {
    Patterns patterns;
    ForEachString(node, "pattern", [&](const std::string& text) { patterns.Add(text, folder_); });
    return patterns;
  }

  std::vector<PerFileIgnore> PerFile(const toml::node& node) {
    std::vector<PerFileIgnore> ignores;
    const toml::table* table = Table(node, R"(a table such as `{ "tests/" = ["ill-formed"] }`)");
    if (table == nullptr) return ignores;
    for (const auto& entry : *table) {
      PerFileIgnore& ignore = ignores.emplace_back();
      ignore.rules = Names(entry.second, true);
      Try(entry.first.source(), [&] {
        const std::string_view pattern = entry.first.str();
        // Alone in a list, a negation would match nothing.
        if (pattern.starts_with('!')) Fail(codes::kInvalidSettings, "`!` has no meaning here");
        ignore.files.Add(pattern, folder_);
      });
    }
    return ignores;
  }

  const Source& source_;
  const std::string& folder_;
  Diagnostics& mistakes_;
};

std::optional<toml::table> Parse(const Source& source, Diagnostics& mistakes) {
  const std::string& text = source.text();
  if (const size_t at = std::min(utf8::FindInvalid(text), text.find('\0')); at < text.size()) {
    const auto begin = static_cast<uint32_t>(at);
    mistakes.push_back(Diagnostic::At(codes::kInvalidSettings, source, {begin, begin + 1},
                                      "the file is not UTF-8 text"));
    return std::nullopt;
  }
  try {
    return toml::parse(std::string_view(text));
  } catch (const toml::parse_error& error) {
    const std::string_view reason = error.description();
    const size_t colon = reason.find(": ");
    const bool has_preamble = reason.starts_with("Error while") && colon != std::string_view::npos;
    mistakes.push_back(
        Mistake(source, error.source(),
                fmt::format("not valid TOML: {}", reason.substr(has_preamble ? colon + 2 : 0))));
    return std::nullopt;
  }
}

}  // namespace

std::optional<Choices> ReadSettingsFile(const Source& source, const std::string& folder,
                                        bool is_required, Diagnostics& mistakes) {
  if (!is_required && !MayMention(source, "tvmscript")) return std::nullopt;

  const std::optional<toml::table> document = Parse(source, mistakes);
  if (!document) return std::nullopt;
  const toml::node* table = (*document)["tool"]["tvmscript"].node();
  if (table == nullptr && NameOf(source.name()) != kProjectFile) table = &*document;
  if (table == nullptr) {
    if (is_required) {
      mistakes.push_back(Diagnostic::At(codes::kInvalidSettings, source, {},
                                        "the file has no `[tool.tvmscript]` table"));
    }
    return std::nullopt;
  }
  Diagnostics found;
  Choices choices = TableReader(source, folder, found).Read(*table);
  std::ranges::stable_sort(found, {}, [](const Diagnostic& mistake) { return mistake.span.begin; });
  mistakes.insert(mistakes.end(), found.begin(), found.end());
  return choices;
}

std::shared_ptr<const OthersWidth> ReadOthersWidth(const std::string& path) {
  if (!IsFile(path)) return nullptr;
  auto width = std::make_shared<OthersWidth>();
  try {
    width->source = ReadSource(path);
  } catch (const Error& error) {
    width->source = std::make_unique<Source>(path, "");
    width->mistakes.push_back(Diagnostic::At(error.code(), *width->source, {}, error.what()));
    return width;
  }
  const Source& source = *width->source;
  const bool is_ruffs = NameOf(path).ends_with("ruff.toml");
  if (!is_ruffs && !MayMention(source, "ruff") && !MayMention(source, "black")) return nullptr;
  std::optional<toml::table> document = Parse(source, width->mistakes);
  if (!document) return width;
  const toml::node_view<toml::node> ruff =
      is_ruffs ? toml::node_view<toml::node>(*document) : (*document)["tool"]["ruff"];
  const toml::node_view<toml::node> black = (*document)["tool"]["black"];
  for (const auto& value : {ruff["line-length"], black["line-length"], black["line_length"]}) {
    if (!value) continue;
    width->line_length = ReadLineLength(source, *value.node(), width->mistakes);
    break;
  }
  return ruff || black ? width : nullptr;
}

}  // namespace tvmscript::workspace
