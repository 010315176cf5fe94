#include "tvmscript/print/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "commands.h"
#include "input.h"
#include "tvmscript/base/error.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/print/indent.h"
#include "tvmscript/syntax/highlight.h"

namespace tvmscript::cli {
namespace {

struct PrintArguments {
  std::string path;
  InputOptions input;
  print::Options printer;
  bool lists_passes = false;
};

void AddPrinterOptions(Options& options, print::Options& printer) {
  const auto name = [&](const char* flag, std::string& target, const char* help) {
    options.AddText(flag, "NAME", target, help);
  };
  const auto dtype = [&](const char* flag, ir::DataType& target, const char* help) {
    options.Add(flag, "DTYPE", help, "a dtype", [&target](const std::string& value) {
      const std::optional<ir::DataType> parsed = ir::DataType::Parse(value);
      target = parsed.value_or(target);
      return parsed.has_value();
    });
  };
  const auto flag = [&](const char* spelling, bool& target, const char* help) {
    options.AddFlag(spelling, target, !target, help);
  };
  options.StartGroup("Printer options");
  name("--print-as", printer.name, "The name to print for the module or function");
  name("--module-alias", printer.module_alias,
       "What functions call their module; empty for its name [default: cls]");
  name("--ir-prefix", printer.ir_prefix, "The name of the IR dialect [default: I]");
  name("--tir-prefix", printer.tir_prefix, "The name of the TIR dialect [default: T]");
  name("--relax-prefix", printer.relax_prefix, "The name of the Relax dialect [default: R]");
  options.AddNumber("--indent", printer.indent, 1, print::kWidestIndent,
                    "The spaces of one level [default: 4]");
  dtype("--int-dtype", printer.int_dtype, "Integers that print as bare numbers [default: int32]");
  dtype("--float-dtype", printer.float_dtype, "Floats that print as bare numbers [default: none]");
  flag("--no-sugar", printer.sugar, "Spell out `T.grid`, `T.axis.remap` and the root block");
  flag("--no-inferred-types", printer.inferred_types, "Leave out Relax types that can be inferred");
  flag("--type-params", printer.type_params, "Write `def f[n]` in place of `TypeVar`");
  flag("--line-numbers", printer.line_numbers, "Number the lines");
  flag("--show-meta", printer.show_meta, "Put tensor constants in a `metadata` table");
  flag("--imports", printer.imports, "Write real imports, so that Python can load the text");
}

void Declare(Options& options, PrintArguments& arguments) {
  AddInput(options, arguments.path, arguments.input);
  options.AddFlag("--list-passes", arguments.lists_passes, true,
                  "Only list the dumps of a log or folder");
  AddPrinterOptions(options, arguments.printer);
}

/// The text of all definitions, in pieces. One that has no text adds an error to the input.
std::vector<std::string> PrintDefinitions(Input& input, print::Options options, bool colour) {
  options.version = input.result.version;
  std::vector<std::string> pieces;
  for (const eval::Definition& definition : input.result.definitions) {
    try {
      if (colour) {
        pieces.push_back(syntax::Highlight(print::Print(*definition.ir, options)));
      } else {
        std::ranges::move(print::PrintInPieces(*definition.ir, options),
                          std::back_inserter(pieces));
      }
      pieces.emplace_back(&definition == &input.result.definitions.back() ? "\n" : "\n\n");
    } catch (const Error& error) {
      input.Refuse(definition, error.code(), error.what());
    }
  }
  return pieces;
}

/// Short pieces are gathered, since each write is a call of the system.
void WritePieces(const std::vector<std::string>& pieces, const Stream& out) {
  constexpr size_t kLongPiece = size_t{8} << 10;
  std::string gathered;
  for (const std::string& piece : pieces) {
    const bool is_long = piece.size() >= kLongPiece;
    if (is_long || gathered.size() >= kLongPiece) out.Write(std::exchange(gathered, {}));
    is_long ? out.Write(piece) : void(gathered += piece);
  }
  out.Write(gathered);
}

Status ListPasses(const PrintArguments& arguments, const Console& console) {
  const workspace::InputFile file(arguments.path, arguments.input);
  console.err.Report(file.problems());
  if (file.dumps().empty()) {
    if (file.size() > 0) console.err.Write(ErrorLine("only a log or a `DumpIR` folder has passes"));
    return Status::kFailure;
  }
  std::string table = "Index     Line  Dump\n";
  for (size_t i = 0; i < file.size(); ++i) {
    const extract::DumpLabel& label = file.dumps()[i];
    const std::string description = Show(Describe(label)).text;
    table += fmt::format("{:5} {:8}  {}{}\n", label.index, label.row,
                         description.empty() ? "no name" : description,
                         file.Repeats(i) ? " (unchanged)" : "");
  }
  console.out.Write(table);
  return Status::kClean;
}

Status Run(const PrintArguments& arguments, const Console& console) {
  if (arguments.lists_passes) return ListPasses(arguments, console);
  print::CheckOptions(arguments.printer);
  std::unique_ptr<Input> input = ReadOperand(arguments.path, arguments.input);
  print::Options options = arguments.printer;
  options.threads = arguments.input.evaluation.threads;
  std::vector<std::string> pieces;
  if (RequireWholeDefinitions(*input))
    pieces = PrintDefinitions(*input, std::move(options), console.out.colour());

  if (const Status status = ReportBeforeOutput(*input, console); status != Status::kClean)
    return status;
  WritePieces(pieces, console.out);
  Abandon(std::move(input));
  return Status::kClean;
}

}  // namespace

const Command kPrint =
    CommandOf<PrintArguments>("print", "Print a file's definitions as TVM's canonical text");

}  // namespace tvmscript::cli
