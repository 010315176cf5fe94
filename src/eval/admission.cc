#include "admission.h"

#include <algorithm>

#include "steps.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/utf8.h"

namespace tvmscript::eval {
namespace {

/// Whether the call stays within Python, so that nothing in its arguments becomes IR.
bool IsPythons(const Builtin& builtin, const Arguments& arguments) {
  const std::string_view name = builtin.name;
  if (name.size() > 1 && name[1] == '.') return name.substr(2) == "meta_var";
  if (!builtin.parameters.empty() && builtin.parameters[0].name == "self" &&
      !arguments.items.empty()) {
    const Value& self = arguments.items[0].value;
    return self.is_text() || self.As<Sequence>() != nullptr || self.As<Dict>() != nullptr;
  }
  const auto has = [&](std::span<const BuiltinRow> rows) {
    return std::ranges::find(rows, builtin.handler, &BuiltinRow::handler) != rows.end();
  };
  return has(PythonBuiltins()) || has(StandardLibraryBuiltins());
}

void CheckStrings(const Value& value, uint32_t depth) {
  if (value.is_text()) return CheckEncodable(value.text());
  if (value.cell() == nullptr || depth > limits::kNesting) return;
  if (const auto* sequence = value.As<Sequence>()) {
    for (const Value& item : sequence->items) CheckStrings(item, depth + 1);
  } else if (const auto* dict = value.As<Dict>()) {
    for (const auto& [key, item] : dict->entries) {
      CheckStrings(key, depth + 1);
      CheckStrings(item, depth + 1);
    }
  }
}

}  // namespace

void CheckEncodable(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return static_cast<uint8_t>(byte) < 0x80; }))
    return;
  if (utf8::FindInvalid(text) != std::string_view::npos)
    Fail(codes::kTypeMismatch, "TVM takes only strings that UTF-8 can encode, and no surrogates");
}

void Admit(Interpreter& in, const Builtin& builtin, const Arguments& arguments) {
  if (IsPythons(builtin, arguments)) {
    // The others count what they do with a container, as `len` and `append` do not read it.
    const bool reads_all = std::ranges::any_of(builtin.parameters, [](const auto& parameter) {
      return parameter.conversion == Builtin::Type::kKnown;
    });
    for (const Arguments::Argument& argument : arguments.items) {
      if (reads_all || argument.value.is_text()) CountScan(in, argument.value);
    }
    return;
  }
  // First, since it also bounds the search below.
  CountConversion(in, arguments);
  for (const Arguments::Argument& argument : arguments.items) {
    try {
      CheckEncodable(argument.keyword);
      CheckStrings(argument.value, 0);
    } catch (const Error& error) {
      throw Error(error.code(), error.what(), in.Own(argument.span));
    }
  }
}

}  // namespace tvmscript::eval
