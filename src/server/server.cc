// JSON-RPC, the life cycle, and keeping the documents in step with the editor.

#include "tvmscript/server/server.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "features.h"
#include "framing.h"
#include "tvmscript/base/error.h"
#include "uri.h"

namespace tvmscript::server {
namespace {

constexpr int kErrorMessage = 1;

/// Null unless `object` has an id that a response can carry.
Json IdOf(const Json& object) {
  const auto id = object.find("id");
  return id != object.end() && (id->is_string() || id->is_number_integer()) ? *id : Json();
}

/// Other schemes are old revisions, or a notebook's cells, which make no sense one by one.
bool IsPython(const std::string& uri, const Field& language) {
  return (PathOf(uri) || uri.starts_with("untitled:")) &&
         (language.Is("python") || uri.ends_with(".py"));
}

std::unique_ptr<Source> ChangedOnce(const Source& source, const Field& change, Encoding encoding) {
  const std::string& inserted = change["text"].Text();
  if (!change["range"].present()) return std::make_unique<Source>(source.name(), inserted);
  const Span span = Places(source, encoding).ReadRange(change["range"]);
  std::string text;
  text.reserve(source.text().size() + inserted.size());
  text.append(source.text(), 0, span.begin).append(inserted).append(source.text(), span.end);
  return std::make_unique<Source>(source.name(), std::move(text));
}

std::unique_ptr<Source> Changed(const Source& source, const Field& changes, Encoding encoding) {
  std::unique_ptr<Source> changed;
  for (const Field& change : changes.Items())
    changed = ChangedOnce(changed ? *changed : source, change, encoding);
  return changed ? std::move(changed) : std::make_unique<Source>(source.name(), source.text());
}

/// Runs `work`, and returns what has gone wrong in it.
std::optional<ProtocolError> Attempt(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const ProtocolError& error) {
    return error;
  } catch (const Error& error) {
    return ProtocolError(Failure::kRequestFailed, error.what());
  } catch (const std::exception& error) {
    return ProtocolError(Failure::kInternalError, fmt::format("internal error: {}", error.what()));
  }
}

}  // namespace

class Server::Conversation {
 public:
  Conversation(Send send, Options options)
      : send_(std::move(send)),
        version_(std::move(options.version)),
        documents_(std::move(options.settings)) {}

  void Receive(std::string_view bytes) {
    frames_.Append(bytes);
    std::vector<std::pair<std::string_view, Json>> messages;
    std::set<std::string> cancelled;
    while (const std::optional<std::string_view> content = frames_.Next()) {
      Json& message = messages.emplace_back(*content, Json::value_t::discarded).second;
      Attempt([&] { message = Json::parse(*content, nullptr, /*allow_exceptions=*/false); });
      if (Field(message)["method"].Is("$/cancelRequest"))
        cancelled.insert(IdOf(message["params"]).dump());
    }
    for (const auto& [content, message] : messages) {
      if (has_exited) break;
      message.is_discarded() ? RefuseFrame(content) : Dispatch(message, cancelled);
    }
    if (!has_exited && !is_shut_down) PublishAll();
  }

  bool has_exited = false;
  bool is_shut_down = false;

 private:
  void Write(Json message) {
    message["jsonrpc"] = "2.0";
    send_(Framed(message.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace)));
  }

  void Notify(const char* method, Json params) {
    Write({{"method", method}, {"params", std::move(params)}});
  }

  /// No answer of the client's matters.
  void Ask(const char* method, Json params) {
    Json request{{"id", ++questions_}, {"method", method}};
    if (!params.is_null()) request["params"] = std::move(params);
    Write(std::move(request));
  }

  void Refuse(const Json& id, const ProtocolError& error) {
    Write({{"id", id},
           {"error", {{"code", static_cast<int>(error.failure())}, {"message", error.what()}}}});
  }

  void Log(std::string_view subject, const ProtocolError& error) {
    Notify("window/logMessage", {{"type", kErrorMessage},
                                 {"message", fmt::format("{} (in {})", error.what(), subject)}});
  }

  void RefuseFrame(std::string_view content) {
    Refuse(nullptr, {Failure::kParseError, "expected JSON behind a `Content-Length`"});
    // An edit with half a surrogate pair, say. There is no telling which document it was for.
    if (is_shut_down || content.find("didChange\"") == content.npos) return;
    while (!documents_.by_uri().empty()) Abandon(documents_.by_uri().begin()->second);
  }

  void Dispatch(const Json& message, const std::set<std::string>& cancelled) {
    const Json id = IdOf(message);
    const auto method = message.find("method");
    const bool has_method = method != message.end();
    if (!has_method && (message.contains("result") || message.contains("error"))) return;
    if (!has_method || !method->is_string() || (id.is_null() && message.contains("id")))
      return Refuse(id, {Failure::kInvalidRequest, "expected a `method`, and an `id` or none"});

    const auto& name = method->get_ref<const std::string&>();
    const Field params = Field(message)["params"];
    if (id.is_null()) {
      if (const auto error = Attempt([&] { Notice(name, params); })) Log(name, *error);
      return;
    }
    if (cancelled.contains(id.dump()))
      return Refuse(id, {Failure::kRequestCancelled, "the request was cancelled"});
    Json result;
    if (const auto error = Attempt([&] { result = Answer(name, params); }))
      return Refuse(id, *error);
    Write({{"id", id}, {"result", std::move(result)}});
  }

  Json Answer(const std::string& method, const Field& params) {
    if (is_shut_down) throw ProtocolError(Failure::kInvalidRequest, "the server is shut down");
    if (method == "initialize") return Initialize(params);
    if (!client_) throw ProtocolError(Failure::kServerNotInitialized, "`initialize` comes first");
    if (method == "shutdown") {
      is_shut_down = true;
      return nullptr;
    }
    const Handler handler = FindHandler(method);
    if (handler == nullptr)
      throw ProtocolError(Failure::kMethodNotFound, fmt::format("there is no method `{}`", method));
    Document* document = DocumentOf(params);
    if (document == nullptr || !document->MayHoldScript()) return nullptr;
    return handler({*client_, *document, params});
  }

  /// Null if it is not open.
  Document* DocumentOf(const Field& params) {
    return documents_.Find(params["textDocument"]["uri"].Text());
  }

  Json Initialize(const Field& params) {
    if (client_) throw ProtocolError(Failure::kInvalidRequest, "`initialize` comes only once");
    return {{"capabilities", Capabilities(client_.emplace(params["capabilities"]))},
            {"serverInfo", {{"name", "tvmscript"}, {"version", version_}}}};
  }

  void Notice(const std::string& method, const Field& params) {
    has_exited = method == "exit";
    if (!client_ || is_shut_down) return;
    if (method == "initialized") WatchFiles();
    if (method == "textDocument/didOpen") Open(params["textDocument"]);
    if (method == "textDocument/didChange" || method == "textDocument/didClose") {
      if (Document* document = DocumentOf(params))
        method == "textDocument/didClose" ? Close(*document) : Change(*document, params);
    }
    // Not every editor watches files, so a save stands in for that.
    if (method == "workspace/didChangeWatchedFiles" || method == "textDocument/didSave") {
      documents_.ForgetAll();
      hints_are_old_ = true;
    }
  }

  void WatchFiles() {
    if (!client_->watches_files) return;
    Json registration{{"id", "files"}, {"method", "workspace/didChangeWatchedFiles"}};
    for (const char* pattern : {"**/pyproject.toml", "**/*.py", "**/*.json"})
      registration["registerOptions"]["watchers"].push_back({{"globPattern", pattern}});
    Ask("client/registerCapability", {{"registrations", Json::array({registration})}});
  }

  void Open(const Field& item) {
    const std::string& uri = item["uri"].Text();
    if (IsPython(uri, item["languageId"]))
      documents_.Open(uri, item["text"].Text(), item["version"].Integer());
  }

  void Change(Document& document, const Field& params) {
    try {
      const int64_t version = params["textDocument"]["version"].Integer();
      documents_.Change(document,
                        Changed(document.source(), params["contentChanges"], client_->encoding),
                        version);
      last_changed_ = document.uri();
    } catch (const std::exception&) {
      Abandon(document);
      throw;
    }
  }

  /// After a lost edit our text is not the editor's, and a fix or a formatting would spoil that.
  void Abandon(Document& document) {
    Notify("window/showMessage",
           {{"type", kErrorMessage},
            {"message", fmt::format("tvmscript could not read an edit; close and reopen {}",
                                    document.uri())}});
    Close(document);
  }

  void Close(Document& document) {
    Notify("textDocument/publishDiagnostics",
           {{"uri", document.uri()}, {"diagnostics", Json::array()}});
    documents_.Close(document);
  }

  void Publish(Document& document) {
    if (!std::exchange(document.is_unpublished, false)) return;
    Json params{{"uri", document.uri()}, {"version", document.version()}};
    Json& diagnostics = params["diagnostics"] = Json::array();
    if (const auto error = Attempt([&] { diagnostics = DiagnosticsOf(document, *client_); }))
      Log(document.uri(), *error);
    Notify("textDocument/publishDiagnostics", std::move(params));
  }

  void PublishAll() {
    if (Document* typed_in = documents_.Find(last_changed_)) Publish(*typed_in);
    for (auto& [uri, document] : documents_.by_uri()) Publish(document);
    if (std::exchange(hints_are_old_, false) && client_->refreshes_hints)
      Ask("workspace/inlayHint/refresh", nullptr);
  }

  Send send_;
  std::string version_;
  FrameReader frames_;
  /// Nothing before `initialize`.
  std::optional<Client> client_;
  Documents documents_;
  std::string last_changed_;
  bool hints_are_old_ = false;
  int questions_ = 0;
};

Server::Server(Send send, Options options)
    : conversation_(std::make_unique<Conversation>(std::move(send), std::move(options))) {}
Server::~Server() = default;

void Server::Receive(std::string_view bytes) { conversation_->Receive(bytes); }
bool Server::has_exited() const { return conversation_->has_exited; }
bool Server::is_shut_down() const { return conversation_->is_shut_down; }

}  // namespace tvmscript::server
