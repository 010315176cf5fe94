// Parsing and checking, and errors as exceptions.

#include "tvmscript/library/scripts.h"

#include <algorithm>

#include "bridge.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::python {
namespace {

nb::object ToMessage(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

nb::list ToNotes(const std::vector<Finding::Note>& notes) {
  nb::list rows;
  for (const Finding::Note& note : notes)
    rows.append(nb::make_tuple(note.location, ToMessage(note.message)));
  return rows;
}

nb::list ToDiagnostics(const std::vector<Finding>& findings) {
  const nb::object type = MemberOf("tvmscript._errors", "Diagnostic");
  nb::list diagnostics;
  for (const Finding& finding : findings) {
    diagnostics.append(Call(type, ToString(finding.code.name()), ToString(Name(finding.severity)),
                            ToMessage(finding.message), nb::cast(Location(finding.location)),
                            ToNotes(finding.related), ToMessage(finding.text)));
  }
  return diagnostics;
}

void RaiseError(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* name, const Error& error, const auto&... more) {
    const nb::object type = MemberOf("tvmscript._errors", name);
    PyErr_SetObject(
        type.ptr(),
        Call(type, ToMessage(error.what()), ToString(error.code().name()), more...).ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const ScriptError& error) {
    raise("ScriptError", error, ToDiagnostics(error.findings()));
  } catch (const Error& error) {
    raise("Error", error);
  }
}

std::vector<std::string> ToTexts(nb::handle texts) {
  std::vector<std::string> result;
  for (const nb::handle text : texts) result.push_back(ToText(text));
  return result;
}

/// From `(version, name, defines, filename)`.
ReadOptions ToOptions(const nb::tuple& given) {
  ReadOptions options{.name = ToText(given[1]), .filename = ToText(given[3])};
  if (!given[0].is_none()) options.version = ToVersion(given[0]);
  for (const auto [name, value] : nb::cast<nb::dict>(given[2]))
    options.defines.push_back({ToText(name), ToText(value)});
  return options;
}

Node ParseText(nb::handle source, const nb::tuple& given, nb::handle pass) {
  std::string text = ToText(source);
  ReadOptions options = ToOptions(given);
  options.pass = ToText(pass);
  return WithoutGil([&] { return Parse(std::move(text), options); });
}

nb::tuple ParsePath(const nb::tuple& given, nb::handle pass) {
  ReadOptions options = ToOptions(given);
  options.pass = ToText(pass);
  ParsedFile file = WithoutGil([&] { return ParseFile(options.filename, options); });
  nb::list definitions;
  for (ParsedFile::Definition& row : file.definitions) {
    definitions.append(nb::make_tuple(ToString(row.name), row.location, ToPython(std::move(row.ir)),
                                      row.is_whole, ToDiagnostics(row.diagnostics),
                                      ToNotes(row.unknowns)));
  }
  return nb::make_tuple(ToString(Name(file.version)), definitions, ToDiagnostics(file.diagnostics));
}

/// Without a text it reads the file.
nb::list CheckScript(nb::handle source, const nb::tuple& given, nb::handle select,
                     nb::handle ignore) {
  CheckOptions options{ToOptions(given), std::nullopt, ToTexts(ignore)};
  if (!select.is_none()) options.select = ToTexts(select);
  const bool is_file = source.is_none();
  std::string text = is_file ? "" : ToText(source);
  return ToDiagnostics(WithoutGil([&] {
    return is_file ? CheckFile(options.read.filename, options) : Check(std::move(text), options);
  }));
}

nb::object FormatText(nb::handle source, int64_t line_length, bool only_fmt_off, nb::handle path) {
  std::string text = ToText(source);
  const std::string filename = ToText(path);
  // `Format` refuses both ends.
  const auto width = static_cast<uint32_t>(std::clamp<int64_t>(line_length, 0, UINT32_MAX));
  return ToString(WithoutGil([&] {
    return Format(std::move(text), {width, only_fmt_off}, filename);
  }));
}

nb::tuple MigrateText(nb::handle source, const nb::tuple& given, nb::handle to, nb::handle select) {
  std::string text = ToText(source);
  const ReadOptions read = ToOptions(given);
  const MigrateOptions options{read.version, to.is_none() ? dialect::kNewest : ToVersion(to),
                               ToTexts(select), read.filename};
  const Migrated result = WithoutGil([&] { return Migrate(std::move(text), options); });
  return nb::make_tuple(ToString(result.text), ToDiagnostics(result.findings));
}

}  // namespace

dialect::Version ToVersion(nb::handle name) {
  if (const auto version = dialect::ParseVersion(ToText(name))) return *version;
  Fail(codes::kInvalidSettings, "the TVM version must be one of {} to {}, not `{}`",
       Name(dialect::kOldest), Name(dialect::kNewest), ToText(name));
}

void BindScripts(nb::module_& module) {
  nb::register_exception_translator(RaiseError);
  Def(module, "parse", ParseText);
  Def(module, "parse_file", ParsePath);
  Def(module, "check", CheckScript);
  Def(module, "format", FormatText);
  Def(module, "migrate", MigrateText);
}

}  // namespace tvmscript::python
