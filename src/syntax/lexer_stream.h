#pragma once

#include <antlr4-runtime.h>

#include <string>

#include "syntax/builder.h"

namespace tvmscript::syntax {

/// The lexer as ANTLR sees it. An LL(1) parser asks only for the current token and never rewinds.
class LexerStream final : public antlr4::TokenStream {
 public:
  explicit LexerStream(Builder& builder) : builder_(builder) {}

  [[nodiscard]] Builder& builder() const { return builder_; }

  void consume() override { builder_.tokens().Advance(); }
  size_t LA(ssize_t /*distance*/) override {
    return static_cast<size_t>(builder_.tokens().current().kind);
  }
  antlr4::Token* LT(ssize_t distance) override {
    token_.setType(LA(distance));
    return &token_;
  }

  ssize_t mark() override { return 0; }
  void release(ssize_t /*marker*/) override {}
  size_t index() override { return 0; }
  void seek(size_t /*index*/) override {}
  size_t size() override { return 0; }
  [[nodiscard]] antlr4::Token* get(size_t /*index*/) const override { return nullptr; }
  [[nodiscard]] antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  [[nodiscard]] std::string getSourceName() const override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(const antlr4::misc::Interval& /*interval*/) override { return {}; }
  std::string getText(antlr4::RuleContext* /*context*/) override { return {}; }
  std::string getText(antlr4::Token* /*start*/, antlr4::Token* /*stop*/) override { return {}; }

 private:
  Builder& builder_;
  antlr4::CommonToken token_{antlr4::Token::INVALID_TYPE};
};

}  // namespace tvmscript::syntax
