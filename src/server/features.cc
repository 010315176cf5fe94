#include "features.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "line_edits.h"
#include "tvmscript/assist/assist.h"
#include "tvmscript/base/edits.h"
#include "tvmscript/base/strings.h"

namespace tvmscript::server {
namespace {

constexpr std::string_view kQuickFix = "quickfix";
constexpr std::string_view kFixAll = "source.fixAll.tvmscript";

// The protocol's numbers for our enums, in their order.
constexpr std::array kSeverities{1, 2, 3};                // Error, Warning, Information
constexpr std::array kCompletionKinds{3, 9, 25, 21, 10};  // Function, Module, TypeParameter, ...
constexpr std::array kSymbolKinds{5, 12, 3};              // Class, Function, Namespace
constexpr int kTypeHint = 1;
constexpr int kIncrementalSync = 2;

template <size_t kCount, class Enum>
int NumberOf(const std::array<int, kCount>& numbers, Enum value) {
  return numbers[static_cast<size_t>(value)];
}

uint32_t CursorOf(const Request& request) {
  return request.places.ReadPosition(request.params["position"]);
}

Json WorkspaceEdit(const Request& request, const std::vector<Edit>& edits) {
  const Document& document = request.document;
  Json edit;
  if (!request.client.has_versioned_edits) {
    edit["changes"][document.uri()] = request.places.TextEdits(edits);
    return edit;
  }
  Json& change = edit["documentChanges"][0];
  change["textDocument"] = {{"uri", document.uri()}, {"version", document.version()}};
  change["edits"] = request.places.TextEdits(edits);
  return edit;
}

/// Of the document's own text, or of a file that it imports.
std::string UriOfSource(const Document& document, const Source& source) {
  return &source == &document.source() ? document.uri()
                                       : UriOf(std::filesystem::absolute(source.name()).native());
}

Json ToJson(const Diagnostic& finding, const Document& document, const Client& client) {
  Json json;
  json["range"] = Places(document.source(), client.encoding).Range(finding.span);
  json["severity"] = NumberOf(kSeverities, finding.severity);
  json["code"] = finding.code.name();
  json["source"] = "tvmscript";
  json["message"] = finding.message;
  for (const Label& label : finding.related) {
    if (!client.has_related_information || label.source == nullptr) continue;
    const std::string uri = UriOfSource(document, *label.source);
    json["relatedInformation"].push_back(
        {{"location", Places(*label.source, client.encoding).Location(uri, label.span)},
         {"message", label.message}});
  }
  return json;
}

Json QuickFix(const Request& request, const Diagnostic& finding) {
  std::vector<Edit> edits = finding.fix.edits;
  for (Edit& edit : edits) edit.text = Replacement(request.document.source().text(), edit);
  return {{"title", finding.fix.message},
          {"kind", kQuickFix},
          {"isPreferred", true},
          {"diagnostics", Json::array({ToJson(finding, request.document, request.client)})},
          {"edit", WorkspaceEdit(request, edits)}};
}

Json CodeActions(const Request& request) {
  const Source& source = request.document.source();
  const Span range = request.places.ReadRange(request.params["range"]);
  const std::vector<Field> only = request.params["context"]["only"].ItemsIfAny();
  const auto is_named = [&](std::string_view kind) {
    return std::ranges::any_of(only, [&](const Field& wanted) {
      return wanted.Is(kind) || kind.starts_with(wanted.Text() + '.');
    });
  };
  Json actions = Json::array();
  if (!request.client.has_code_actions) return actions;
  size_t fixes = 0;
  for (const Diagnostic& finding : request.document.Findings()) {
    if (finding.fix.edits.empty()) continue;
    ++fixes;
    const bool shares_line =
        source.Locate(finding.span.begin).row <= source.Locate(range.end).row &&
        source.Locate(range.begin).row <= source.Locate(finding.span.end).row;
    if (shares_line && (only.empty() || is_named(kQuickFix)))
      actions.push_back(QuickFix(request, finding));
  }
  // An editor asks at each move of the cursor, and this takes further checks.
  if (only.empty() ? fixes > 1 && !actions.empty() : fixes > 0 && is_named(kFixAll)) {
    const std::vector<Edit> edits = LineEdits(source.text(), request.document.Fixed());
    actions.push_back({{"title", "make all of tvmscript's fixes"},
                       {"kind", kFixAll},
                       {"edit", WorkspaceEdit(request, edits)}});
  }
  return actions;
}

Json Formatting(const Request& request) {
  Document& document = request.document;
  return request.places.TextEdits(LineEdits(document.source().text(), document.Formatted()));
}

Json Hover(const Request& request) {
  const uint32_t cursor = CursorOf(request);
  const std::optional<assist::Hover> hover = HoverAt(request.document.Analysis(), cursor);
  if (!hover) return nullptr;
  std::string fence = "```";
  while (hover->code.find(fence) != std::string::npos) fence += '`';
  const bool is_markdown = request.client.has_markdown;
  Json json;
  json["contents"]["kind"] = is_markdown ? "markdown" : "plaintext";
  json["contents"]["value"] =
      is_markdown ? fence + "python\n" + hover->code + '\n' + fence : hover->code;
  json["range"] = request.places.Range(hover->span);
  return json;
}

Json InlayHints(const Request& request) {
  const Span range = request.places.ReadRange(request.params["range"]);
  Json hints = Json::array();
  for (const assist::Hint& hint : HintsIn(request.document.Analysis(), range)) {
    hints.push_back({{"position", request.places.Position(hint.offset)},
                     {"label", hint.text},
                     {"kind", kTypeHint}});
  }
  return hints;
}

Json Definition(const Request& request) {
  const uint32_t cursor = CursorOf(request);
  Json locations;
  for (const auto [source, span] : DefinitionsAt(request.document.Analysis(), cursor)) {
    const std::string uri = UriOfSource(request.document, *source);
    locations.push_back(Places(*source, request.client.encoding).Location(uri, span));
  }
  return locations;
}

Json References(const Request& request) {
  const uint32_t cursor = CursorOf(request);
  const bool wants_bindings = request.params["context"]["includeDeclaration"].IsTrue();
  Json locations;
  for (const assist::Reference& reference : ReferencesAt(request.document.Analysis(), cursor)) {
    if (wants_bindings || !reference.binds)
      locations.push_back(request.places.Location(request.document.uri(), reference.span));
  }
  return locations;
}

/// Null lets the editor ask Python's server.
Json PrepareRename(const Request& request) {
  const uint32_t cursor = CursorOf(request);
  for (const assist::Reference& reference : ReferencesAt(request.document.Analysis(), cursor)) {
    if (reference.span.Contains({cursor, cursor})) return request.places.Range(reference.span);
  }
  return nullptr;
}

Json Rename(const Request& request) {
  const uint32_t cursor = CursorOf(request);
  const std::string& name = request.params["newName"].Text();
  const std::vector<Edit> edits = assist::Rename(request.document.Analysis(), cursor, name);
  return edits.empty() ? Json() : WorkspaceEdit(request, edits);
}

Json Completion(const Request& request) {
  Document& document = request.document;
  const assist::Completions found =
      assist::Complete(document.source(), document.Options(), CursorOf(request));
  const Json range = request.places.Range(found.span);
  Json items;
  for (const assist::Completion& completion : found.items) {
    Json item;
    item["label"] = completion.text;
    item["kind"] = NumberOf(kCompletionKinds, completion.kind);
    item["textEdit"] = {{"range", range}, {"newText", completion.text}};
    if (!completion.detail.empty()) item["detail"] = completion.detail;
    items.push_back(std::move(item));
  }
  return items;
}

Json SignatureHelp(const Request& request) {
  Document& document = request.document;
  const std::optional<assist::Signature> found =
      assist::SignatureAt(document.source(), document.Options(), CursorOf(request));
  if (!found) return nullptr;
  const auto units = [&](uint32_t bytes) {
    return CountUnits(std::string_view(found->text).substr(0, bytes), request.client.encoding);
  };
  Json help;
  Json& signature = help["signatures"][0];
  signature["label"] = found->text;
  for (const auto [begin, end] : found->parameters) {
    signature["parameters"].emplace_back()["label"] =
        request.client.has_label_offsets ? Json::array({units(begin), units(end)})
                                         : Json(found->text.substr(begin, end - begin));
  }
  help["activeSignature"] = 0;
  // The protocol has no way to say "none", but editors mark none for an index past the last.
  help["activeParameter"] = found->active.value_or(found->parameters.size());
  return help;
}

void AddSymbols(const Request& request, const std::vector<assist::Heading>& headings,
                const std::string& container, Json& symbols) {
  for (const assist::Heading& heading : headings) {
    Json& symbol = symbols.emplace_back();
    symbol["name"] = heading.name;
    symbol["kind"] = NumberOf(kSymbolKinds, heading.kind);
    if (request.client.has_nested_outline) {
      symbol["detail"] = heading.detail;
      symbol["range"] = request.places.Range(heading.span);
      symbol["selectionRange"] = request.places.Range(heading.name_span);
      AddSymbols(request, heading.children, heading.name, symbol["children"] = Json::array());
    } else {
      symbol["location"] = request.places.Location(request.document.uri(), heading.span);
      if (!container.empty()) symbol["containerName"] = container;
      AddSymbols(request, heading.children, heading.name, symbols);
    }
  }
}

Json DocumentSymbols(const Request& request) {
  Json symbols = Json::array();
  AddSymbols(request, Outline(request.document.Analysis()), "", symbols);
  return symbols;
}

constexpr auto kHandlers = std::to_array<std::pair<std::string_view, Handler>>({
    {"textDocument/codeAction", CodeActions},
    {"textDocument/completion", Completion},
    {"textDocument/definition", Definition},
    {"textDocument/documentSymbol", DocumentSymbols},
    {"textDocument/formatting", Formatting},
    {"textDocument/hover", Hover},
    {"textDocument/inlayHint", InlayHints},
    {"textDocument/prepareRename", PrepareRename},
    {"textDocument/references", References},
    {"textDocument/rename", Rename},
    {"textDocument/signatureHelp", SignatureHelp},
});

}  // namespace

Handler FindHandler(std::string_view method) {
  for (const auto& [name, handler] : kHandlers) {
    if (name == method) return handler;
  }
  return nullptr;
}

Json Capabilities(const Client& client) {
  Json all;
  all["positionEncoding"] = NameOf(client.encoding);
  all["textDocumentSync"] = {{"openClose", true}, {"change", kIncrementalSync}, {"save", true}};
  for (const char* provider :
       {"definitionProvider", "documentFormattingProvider", "documentSymbolProvider",
        "hoverProvider", "inlayHintProvider", "referencesProvider"})
    all[provider] = true;
  all["completionProvider"]["triggerCharacters"] = Json::array({"."});
  all["signatureHelpProvider"]["triggerCharacters"] = Json::array({"(", ","});
  all["renameProvider"] = client.prepares_rename ? Json{{"prepareProvider", true}} : Json(true);
  if (client.has_code_actions)
    all["codeActionProvider"]["codeActionKinds"] = Json::array({kQuickFix, kFixAll});
  return all;
}

Json DiagnosticsOf(Document& document, const Client& client) {
  Json all = Json::array();
  for (const Diagnostic& finding : document.Findings())
    all.push_back(ToJson(finding, document, client));
  return all;
}

}  // namespace tvmscript::server
