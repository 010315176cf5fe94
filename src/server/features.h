#pragma once

#include "document.h"
#include "protocol.h"

/// The requests about one document.
namespace tvmscript::server {

struct Request {
  const Client& client;
  Document& document;
  Field params;
  Places places{document.source(), client.encoding};
};

using Handler = Json (*)(const Request&);

/// Null for a method that is none of them.
Handler FindHandler(std::string_view method);
Json Capabilities(const Client& client);
/// The document's findings, as `publishDiagnostics` lists them.
Json DiagnosticsOf(Document& document, const Client& client);

}  // namespace tvmscript::server
