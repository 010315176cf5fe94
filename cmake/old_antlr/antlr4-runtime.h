#pragma once

// Stands in for the umbrella header of ANTLR runtimes before 4.10, which includes a file that Clang
// rejects. These are the parts that a generated parser and its base class use.

#include <antlr4-common.h>
// The others rely on the declarations above.
#include <CommonToken.h>
#include <DefaultErrorStrategy.h>
#include <NoViableAltException.h>
#include <Parser.h>
#include <ParserRuleContext.h>
#include <Vocabulary.h>
#include <atn/ATN.h>
#include <atn/ATNDeserializer.h>
#include <atn/ParserATNSimulator.h>
#include <dfa/DFA.h>
#include <tree/TerminalNode.h>
