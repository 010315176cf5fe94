#include "invariants/conversation.h"

#include <gtest/gtest.h>

#include <array>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "../../src/server/framing.h"
#include "../../src/server/protocol.h"
#include "../../src/server/uri.h"
#include "tvmscript/base/strings.h"
#include "tvmscript/server/server.h"

namespace tvmscript::fuzz {
namespace {

using server::Field;
using server::Framed;
using server::Json;

/// It does not exist, so no import leads out of it.
constexpr std::string_view kFolder = "/made-up-folder/";

constexpr std::string_view kAllCapabilities = R"({
  "textDocument": {
    "codeAction": {"codeActionLiteralSupport": {}},
    "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
    "hover": {"contentFormat": ["markdown"]},
    "publishDiagnostics": {"relatedInformation": true},
    "rename": {"prepareSupport": true},
    "signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}}}
  },
  "workspace": {
    "didChangeWatchedFiles": {"dynamicRegistration": true},
    "inlayHint": {"refreshSupport": true},
    "workspaceEdit": {"documentChanges": true}
  }
})";

std::string FrameOf(const Json& message) {
  return Framed(message.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace));
}

/// The input's size chooses the client, so that a saved one fails again.
std::string Greeting(size_t choice) {
  constexpr std::array kEncodings{"utf-8", "utf-16", "utf-32"};
  Json capabilities = choice % 4 == 0 ? Json::object() : Json::parse(kAllCapabilities);
  capabilities["general"]["positionEncodings"] = {kEncodings[choice % kEncodings.size()]};
  return FrameOf(
      {{"id", 0}, {"method", "initialize"}, {"params", {{"capabilities", capabilities}}}});
}

std::string Opening(const std::string& text) {
  const Json item{{"uri", UriOf(kFolder) + "a.py"}, {"version", 0}, {"text", text}};
  return FrameOf({{"method", "textDocument/didOpen"}, {"params", {{"textDocument", item}}}});
}

/// What arrives at once, each time.
std::vector<std::string> Arrivals(const std::string& input) {
  std::vector<std::string> arrivals{Greeting(input.size())};
  if (input.starts_with("Content-")) {
    const size_t step = 1 + input.size() % 200;
    for (size_t at = 0; at < input.size(); at += step) arrivals.push_back(input.substr(at, step));
    return arrivals;
  }
  arrivals.emplace_back();
  std::string text;
  std::istringstream lines(input);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('{')) {
      text += line + '\n';
    } else if (line.size() % 4 == 0) {
      arrivals.back() += Framed(line);
    } else {
      arrivals.push_back(Framed(line));
    }
  }
  arrivals[1].insert(0, Opening(text));
  return arrivals;
}

bool NamesRealFile(const Json& message) {
  const Json::json_pointer uri("/params/textDocument/uri");
  if (!message.contains(uri) || !message[uri].is_string()) return false;
  const std::optional<std::string> path = server::PathOf(message[uri].get<std::string>());
  return path && (!path->starts_with(kFolder) || path->find("..") != std::string::npos);
}

/// Follows both directions of the talk.
class Listener {
 public:
  /// False if the server must not get these bytes.
  bool HearClient(std::string_view bytes) {
    frames_.Append(bytes);
    std::multiset<std::string> asked;
    while (const std::optional<std::string_view> content = frames_.Next()) {
      const Json message = Json::parse(*content, nullptr, /*allow_exceptions=*/false);
      if (has_exited_ || !message.is_object()) continue;
      if (NamesRealFile(message)) return false;
      const auto id = message.find("id");
      has_exited_ = id == message.end() && Field(message)["method"].Is("exit");
      const bool is_response =
          !message.contains("method") && (message.contains("result") || message.contains("error"));
      if (!is_response && id != message.end() && (id->is_string() || id->is_number_integer()))
        asked.insert(id->dump());
    }
    asked_.merge(asked);
    return true;
  }

  void HearServer(std::string_view frame) {
    const std::string_view content = frame.substr(frame.find("\r\n\r\n") + 4);
    EXPECT_EQ(frame, Framed(content));
    const Json message = Json::parse(content);
    EXPECT_EQ(message.at("jsonrpc"), "2.0");
    EXPECT_EQ(content.find(R"("message":"internal error)"), content.npos) << content;
    if (message.contains("method")) return;
    EXPECT_NE(message.contains("result"), message.contains("error")) << content;
    if (!message.at("id").is_null()) answered_.insert(message["id"].dump());
  }

  void ExpectAllAnswered() const { EXPECT_EQ(answered_, asked_); }

 private:
  server::FrameReader frames_;
  bool has_exited_ = false;
  std::multiset<std::string> asked_;
  std::multiset<std::string> answered_;
};

}  // namespace

void Converse(const std::string& input) {
  Listener listener;
  server::Server server([&](std::string_view frame) { listener.HearServer(frame); },
                        {.settings = {.isolated = true}});
  for (const std::string& bytes : Arrivals(input)) {
    if (!listener.HearClient(bytes)) return;
    server.Receive(bytes);
    listener.ExpectAllAnswered();
  }
}

}  // namespace tvmscript::fuzz
