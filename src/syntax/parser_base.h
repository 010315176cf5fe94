#pragma once

// The base class of the generated parser, and the only file that leans on how ANTLR writes code.

#include <antlr4-runtime.h>

#include <memory>

#include "syntax/builder.h"
#include "syntax/lexer_stream.h"
#include "syntax/recovery.h"

// NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static):
// the generated code chooses the names, and calls them on objects.
namespace tvmscript::syntax {

/// ANTLR's own parser, except that it builds no parse tree and throws `Mistake` at the first error.
class StockParser : public antlr4::Parser {
 public:
  explicit StockParser(antlr4::TokenStream* input)
      : Parser(input), build(static_cast<LexerStream*>(input)->builder()) {
    setBuildParseTree(false);
    setErrorHandler(std::make_shared<ThrowingStrategy>(build));
  }

  antlr4::Token* match(size_t kind) override {
    Expect(kind);
    return Parser::match(kind);
  }

 protected:
  using enum Kind;

  void Expect(size_t kind) const {
    const auto expected = static_cast<TokenKind>(kind);
    if (!build.tokens().At(expected)) build.FailExpecting(expected);
  }

  Builder& build;

 private:
  class ThrowingStrategy final : public antlr4::DefaultErrorStrategy {
   public:
    explicit ThrowingStrategy(Builder& build) : build_(build) {}
    void sync(Parser* /*parser*/) override {}
    antlr4::Token* recoverInline(Parser* /*parser*/) override { build_.FailUnexpected(); }
    void reportError(Parser* /*parser*/, const antlr4::RecognitionException& /*error*/) override {
      build_.FailUnexpected();
    }

   private:
    Builder& build_;
  };
};

/// Hides each name through which generated code reaches the runtime, with an inline equivalent.
/// No rule has a context, so the grammar cannot use labels, arguments or return values.
class InlineParser : public StockParser {
 public:
  explicit InlineParser(antlr4::TokenStream* input) : StockParser(input), _input{build.tokens()} {}

  antlr4::Token* match(size_t kind) final {
    Expect(kind);
    return consume();
  }
  antlr4::Token* consume() final {
    _input.tokens.Advance();
    return nullptr;
  }
  void enterRule(antlr4::ParserRuleContext* /*context*/, size_t /*state*/, size_t /*rule*/) final {}
  void enterOuterAlt(antlr4::ParserRuleContext* /*context*/, size_t /*alternative*/) final {}

 protected:
  struct NoViableAltException {
    explicit NoViableAltException(InlineParser* /*parser*/) {}
  };
  using RecognitionException = NoViableAltException;

  struct Input {
    Lexer& tokens;
    const Input* operator->() const { return this; }
    [[nodiscard]] size_t LA(int /*distance*/) const {
      return static_cast<size_t>(tokens.current().kind);
    }
  };

  struct ErrorHandler {
    const ErrorHandler* operator->() const { return this; }
    void sync(InlineParser* /*parser*/) const {}
    void reportMatch(InlineParser* /*parser*/) const {}
    [[noreturn]] void recoverInline(InlineParser* parser) const { parser->build.FailUnexpected(); }
    [[noreturn]] void reportError(InlineParser* parser, RecognitionException /*error*/) const {
      parser->build.FailUnexpected();
    }
    void recover(InlineParser* /*parser*/, const std::exception_ptr& /*error*/) const {}
  };

  struct Tracker {
    template <class Context>
    Context* createInstance(antlr4::ParserRuleContext* /*parent*/, size_t /*state*/) const {
      return nullptr;
    }
  };

  /// Generators before 4.10 unpack the automaton before `main`. An LL(1) parser never consults it.
  struct atn {
    using ParserATNSimulator = antlr4::atn::ParserATNSimulator;
    struct ATNDeserializer {
      antlr4::atn::ATN deserialize(const auto& /*serialized*/) const { return {}; }
    };
  };

  [[nodiscard]] size_t getState() const { return 0; }
  void setState(size_t /*state*/) {}
  void exitRule() {}
  bool finally(const auto& /*exit_rule*/) const { return true; }

  Input _input;
  static constexpr ErrorHandler _errHandler{};
  static constexpr Tracker _tracker{};
};

#ifdef TVMSCRIPT_STOCK_PARSER
using ParserBase = StockParser;
#else
using ParserBase = InlineParser;
#endif

}  // namespace tvmscript::syntax
// NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)
