#include <PythonParser.h>
#include <fmt/core.h>

#include <memory>
#include <optional>

#include "syntax/builder.h"
#include "syntax/lexer_stream.h"
#include "syntax/pieces.h"
#include "tvmscript/base/encoding.h"
#include "tvmscript/base/limits.h"
#include "tvmscript/base/parallel.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::syntax {
namespace {

/// Makes the whole file one `kError`.
void GiveUp(Tree::Storage& storage, Code code, Span span, std::string message) {
  static constexpr Node kError{Kind::kError, Op::kNone, 0, 0, {}, {}};
  storage.root = {Kind::kModule, Op::kNone, 0, 1, {}, {&kError}};
  storage.diagnostics.push_back(Diagnostic::At(code, storage.source, span, std::move(message)));
}

}  // namespace

Node ParseModule(Builder& builder) {
  LexerStream stream(builder);
  PythonParser parser(&stream);
  builder.tokens().Begin();
  parser.file();
  return builder.Finish();
}

Tree Parse(const Source& source, size_t threads) {
  auto storage = std::make_unique<Tree::Storage>(source);
  if (source.text().size() > limits::kFileBytes) {
    GiveUp(*storage, codes::kLimitExceeded, {},
           fmt::format("the file is larger than the limit of {} MiB", limits::kFileBytes >> 20));
  } else if (std::optional<EncodingMistake> mistake = FindEncodingMistake(source.text())) {
    GiveUp(*storage, codes::kSyntaxError, mistake->span, std::move(mistake->message));
  } else if (auto joined = ParseInPieces(source, ThreadsFor(source.text().size(), threads))) {
    storage = std::move(joined);
  } else {
    try {
      Builder builder(*storage);
      storage->root = ParseModule(builder);
    } catch (Refusal& refusal) {
      GiveUp(*storage, codes::kLimitExceeded, refusal.span, std::move(refusal.message));
    }
  }
  return Tree(std::move(storage));
}

}  // namespace tvmscript::syntax
