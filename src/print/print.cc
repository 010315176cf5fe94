// The whole text: the header, a module or one definition, and the footer.

#include "tvmscript/print/print.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "buffer.h"
#include "expr.h"
#include "function.h"
#include "header.h"
#include "module.h"
#include "relax.h"
#include "stmt.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/parallel.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/print/excerpt.h"
#include "tvmscript/print/indent.h"

namespace tvmscript::print {
namespace {

std::string_view StandaloneName(const Printer& p, const ir::BaseFunc& function) {
  if (!p.options.name.empty()) return p.options.name;
  const auto* symbol = function.attrs ? function.attrs->Get<ir::String>("global_symbol") : nullptr;
  return symbol != nullptr && IsIdentifier(symbol->value) ? std::string_view(symbol->value)
                                                          : "main";
}

/// The empty line that follows a function inside a definition has no number.
std::string WithLineNumbers(std::string_view text) {
  size_t rows = static_cast<size_t>(std::ranges::count(text, '\n')) + 1;
  constexpr std::string_view kGap = "\n\n ";
  for (size_t at = text.find(kGap); at != std::string_view::npos; at = text.find(kGap, at + 1))
    --rows;
  const size_t width = std::to_string(rows).size();
  std::string numbered;
  for (size_t row = 1;; ++row) {
    const size_t end = text.find('\n');
    fmt::format_to(std::back_inserter(numbered), "{:>{}} {}", row, width, text.substr(0, end));
    if (end == std::string_view::npos) return numbered;
    const size_t breaks = text.substr(end).starts_with(kGap) ? 2 : 1;
    numbered.append(breaks, '\n');
    text.remove_prefix(end + breaks);
  }
}

/// Returns whether `root` is a definition, which gets a header.
bool PrintRoot(Printer& p, const ir::Object& root) {
  p.SetRoot(root);
  if (const auto* module = root.As<ir::IRModule>()) {
    PrintModule(p, *module);
    return true;
  }
  if (const auto* function = root.As<ir::BaseFunc>();
      function != nullptr && !root.Is<ir::ExternFunc>()) {
    const std::string_view name = StandaloneName(p, *function);
    if (!p.options.name.empty()) p.names.Reserve(name);
    PrintFunction(p, *function, name);
    return true;
  }
  if (const auto* statement = root.As<ir::Stmt>()) {
    PrintStatements(p, StatementsOf(statement));
  } else if (!PrintRelaxFragment(p, root)) {
    p.Statement();
    PrintValue(p, &root);
  }
  return false;
}

/// A graph or a program can put any bytes into a string or a name, but Python reads only UTF-8.
void CheckUtf8(std::string_view script) {
  const size_t invalid = utf8::FindInvalid(script);
  if (invalid == std::string_view::npos) return;
  constexpr size_t kShownBytes = 40;
  std::string_view before = script.substr(0, invalid);
  before.remove_prefix(std::max(before.rfind('\n') + 1, invalid - std::min(invalid, kShownBytes)));
  while (!before.empty() && (before[0] == ' ' || utf8::IsContinuation(before[0])))
    before.remove_prefix(1);
  Fail(codes::kUnsupported, "text that is not UTF-8 cannot be printed: byte 0x{:02X} after `{}`",
       static_cast<uint8_t>(script[invalid]), before);
}

/// For text that is only shown, in which such a byte may stand as an escape.
std::string AsUtf8(std::string_view text) {
  std::string valid;
  for (size_t at = 0; (at = utf8::FindInvalid(text)) != std::string_view::npos;) {
    valid.append(text, 0, at).append(fmt::format("\\x{:02x}", static_cast<uint8_t>(text[at])));
    text.remove_prefix(at + 1);
  }
  return valid.append(text);
}

/// The text that `p` has written, between its header and footer.
std::vector<std::string> Complete(Printer& p, bool is_definition) {
  if (p.needs.omitted_metadata) {
    p.out << "\n\n# Metadata omitted. Use show_meta=True in script() method to show it.";
  }
  std::vector<std::string> pieces = p.out.FinishInPieces();
  if (is_definition) {
    pieces.insert(pieces.begin(), Header(p, MetadataTable(p)));
    for (const std::string& piece : pieces) CheckUtf8(piece);
  } else if (!pieces.empty()) {
    for (std::string& piece : pieces) piece = AsUtf8(piece);
    pieces[0].erase(0, 1);
  }
  if (!p.options.line_numbers) return pieces;
  return {WithLineNumbers(Concatenate(std::move(pieces)))};
}

/// On one thread. If a variable turns out to hide a name that the text needs, it starts again.
std::vector<std::string> PrintAlone(const ir::Object& root, const Options& options,
                                    std::vector<std::string_view> reserved) {
  Printer p(options);
  p.is_script = root.Is<ir::IRModule>() || root.Is<ir::BaseFunc>();
  for (const std::string_view name : reserved) p.names.Reserve(name);
  const bool is_definition = PrintRoot(p, root);
  const std::vector<std::string_view> hidden = p.HiddenNames();
  if (hidden.empty()) return Complete(p, is_definition);
  reserved.insert(reserved.end(), hidden.begin(), hidden.end());
  return PrintAlone(root, options, std::move(reserved));
}

std::string ExcerptBy(const Setting& setting, const ir::Object& node,
                      FunctionRef<void(Printer&)> print) {
  if (node.partial()) Fail(codes::kUnknownValue, "only what is fully known can be printed");
  const bool is_definition = node.Is<ir::BaseFunc>() || node.Is<ir::IRModule>();
  const Options options{.version = setting.version, .inferred_types = is_definition};
  Printer p(options);
  p.SetRoot(node);
  p.module = setting.module;
  p.in_relax = setting.function != nullptr && setting.function->Is<ir::Function>();
  p.in_prim_func = setting.function != nullptr && setting.function->Is<ir::PrimFunc>();
  p.in_s_tir = p.in_prim_func && setting.function->attrs &&
               setting.function->attrs->Find("s_tir") != nullptr;
  p.module_name = p.in_relax && !is_definition ? "cls" : "Module";
  p.declares = is_definition;
  if (!is_definition) p.names.AllowClashes();
  print(p);
  std::string text = AsUtf8(p.out.Finish());
  text.erase(text.find_last_not_of('\n') + 1);
  return text.erase(0, text.find_first_not_of('\n'));
}

}  // namespace

std::string Excerpt(const ir::Object& node, const Setting& setting, std::string_view name) {
  return ExcerptBy(setting, node, [&](Printer& p) {
    if (const auto* function = node.As<ir::BaseFunc>(); function != nullptr && !name.empty()) {
      PrintFunction(p, *function, name);
    } else if (const auto* type = node.As<ir::Type>(); type != nullptr && p.in_relax) {
      PrintRelaxType(p, *type);
    } else if (p.in_prim_func && node.Is<ir::Expr>() && function == nullptr) {
      PrintValue(p, &node);
    } else {
      PrintRoot(p, node);
    }
  });
}

std::string Declaration(const ir::Var& var, const Setting& setting) {
  return ExcerptBy(setting, var, [&](Printer& p) {
    if (var.is_buffer()) return PrintBufferParameter(p, var);
    p.out << p.Define(var) << ": ";
    p.in_relax ? PrintRelaxType(p, *var.ty) : PrintType(p, *var.ty);
  });
}

void CheckOptions(const Options& options) {
  std::set<std::string_view> taken(kBareNames.begin(), kBareNames.end());
  for (const std::string* name : {&options.name, &options.module_alias, &options.ir_prefix,
                                  &options.tir_prefix, &options.relax_prefix}) {
    const bool may_be_empty = name == &options.name || name == &options.module_alias;
    if (name->empty() ? !may_be_empty : !IsIdentifier(*name)) {
      Fail(codes::kInvalidCall, "`{}` is not a Python identifier", *name);
    }
    if (!name->empty() && !taken.insert(*name).second)
      Fail(codes::kInvalidCall, "`{}` cannot name two things", *name);
  }
  if (options.indent < 1 || options.indent > kWidestIndent)
    Fail(codes::kInvalidCall, "the indentation must be from 1 to {}", kWidestIndent);
}

std::vector<std::string> PrintInPieces(const ir::Object& root, const Options& options) {
  CheckOptions(options);
  if (root.partial())
    Fail(codes::kUnknownValue, "only a definition that is fully known can be printed");
  const size_t threads = ThreadsFor(root.span().end - root.span().begin, options.threads);
  if (const auto* module = root.As<ir::IRModule>(); module != nullptr && threads > 1) {
    if (Printer p(options); PrintModuleShared(p, *module, threads)) return Complete(p, true);
  }
  return PrintAlone(root, options, {});
}

std::string Print(const ir::Object& root, const Options& options) {
  return Concatenate(PrintInPieces(root, options));
}

}  // namespace tvmscript::print
