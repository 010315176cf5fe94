#pragma once

#include <map>
#include <memory>
#include <string>

#include "tvmscript/lint/memory.h"
#include "tvmscript/workspace/check.h"

namespace tvmscript::assist {
class Analysis;
}  // namespace tvmscript::assist

namespace tvmscript::server {

class Documents;

/// A text that the editor has open. What is found out about it is computed when first asked for.
class Document {
 public:
  Document(const Documents& all, std::string uri, std::string text, int64_t version);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document();

  [[nodiscard]] const std::string& uri() const { return uri_; }
  [[nodiscard]] int64_t version() const { return version_; }
  [[nodiscard]] const Source& source() const { return *source_; }
  /// False for most of the Python that holds no TVMScript.
  [[nodiscard]] bool MayHoldScript() const;

  /// Those of `check`, each at a place in this text. Labels may point into other files.
  const Diagnostics& Findings();
  const assist::Analysis& Analysis();
  /// With the project's version and imports.
  const eval::Options& Options();
  /// The text after `check --fix` and after `format`. They throw `Error` where those would fail.
  std::string Fixed();
  std::string Formatted();

  /// Whether the editor lacks the present findings.
  bool is_unpublished = true;

 private:
  friend class Documents;
  struct Known;

  [[nodiscard]] workspace::CheckOptions CheckOptions();
  void Adopt(Diagnostic finding);
  /// Drops what has been found out about this text.
  void Forget();
  /// And about earlier ones, for when something else than the text has changed.
  void StartAfresh();

  const Documents& all_;
  std::string uri_;
  /// Without links; empty for a text that is no file.
  std::string real_path_;
  int64_t version_;
  std::unique_ptr<Source> source_;
  std::unique_ptr<Known> known_;
  lint::Memory memory_;
};

/// The open documents, which see one another's unsaved text.
class Documents {
 public:
  explicit Documents(workspace::SettingsOptions settings) : settings_(std::move(settings)) {}

  /// Null if it is not open.
  Document* Find(const std::string& uri);
  void Open(const std::string& uri, const std::string& text, int64_t version);
  void Change(Document& document, std::unique_ptr<Source> source, int64_t version);
  void Close(Document& document);
  /// For when settings, a baseline or imported files may have changed on the disk.
  void ForgetAll();

  std::map<std::string, Document>& by_uri() { return by_uri_; }

 private:
  friend class Document;

  void ForgetImporters(const Document& changed);

  workspace::SettingsOptions settings_;
  std::map<std::string, Document> by_uri_;
};

}  // namespace tvmscript::server
