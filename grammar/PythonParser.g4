// Python 3.8 to 3.13, strictly LL(1). docs/parser.md explains the conventions:
//
// - `build` is a `Builder`. A rule notes its `start`, and `Close` gathers the nodes made since.
// - An optional child is `x?` and then `Fill`, which stands in for a missing one.
// - A rule accepts more than Python does wherever one token cannot decide; its action checks.

parser grammar PythonParser;

options {
  tokenVocab = Tokens;
  superClass = ParserBase;
}

@header {
#include "syntax/parser_base.h"
}

// Blocks. `ParseEach` repeats a rule to the end of the block, and goes on after a mistake.

file : statements End;

statements  : {ParseEach(build, [this] { statement(); }, [this] { statements(); });};
caseClauses : {ParseEach(build, [this] { caseClause(); }, [this] { statements(); });};

suite : ':' (Newline indentedBlock | inlineBlock);
  catch [const NoViableAltException&] {build.FailExpecting("a statement");}

indentedBlock @init {auto start = build.Start();}
  : Indent statements Dedent {build.Close(kBlock, start);};

inlineBlock @init {auto start = build.Start();}
  : simpleLine {build.Close(kBlock, start);};

statement
  : simpleLine | definition | ifStatement | forStatement | whileStatement | withStatement
  | tryStatement | matchStatement
  ;

// Simple statements.

simpleLine : simpleStatement (';' {build.RejectRepeat();} simpleStatement?)* Newline;

simpleStatement @init {auto start = build.Start();}
  : assignment
  | 'pass' {build.Close(kPass, start);}
  | 'break' {build.Close(kBreak, start);}
  | 'continue' {build.Close(kContinue, start);}
  | 'return' expressions? {build.Fill(start, 1).Close(kReturn, start);}
  | 'raise' (expression ('from' expression)?)? {build.Fill(start, 2).Close(kRaise, start);}
  | 'assert' expression (',' expression)? {build.Fill(start, 2).Close(kAssert, start);}
  | 'del' primary (comma primary?)* {build.Close(kDelete, start).Check(CheckDelete);}
  | 'global' name (',' name)* {build.Close(kGlobal, start);}
  | 'nonlocal' name (',' name)* {build.Close(kNonlocal, start);}
  | 'import' moduleAlias (',' moduleAlias)* {build.Close(kImport, start);}
  | 'from' importSource 'import' importedNames {build.Close(kImportFrom, start);}
  | Type name typeParameters '=' expression {build.Close(kTypeAlias, start);}
  ;

assignment @init {auto start = build.Start();}
  : value
    ( ({build.Check(CheckTarget);} '=' value)+ {build.Close(kAssign, start);}
    | ':' {build.Check(CheckAnnotatedTarget);} expression ('=' value)?
      {build.Fill(start, 3).Close(kAnnotated, start);}
    | {const Op op = build.Check(CheckAugmentedTarget).AugmentedOp();}
      ('+=' | '-=' | '*=' | '@=' | '/=' | '//=' | '%=' | '**=' | '<<=' | '>>=' | '&=' | '|=' | '^=')
      value {build.Close(kAugmented, start).Set(op);}
    | {build.Close(kExpression, start);}
    )
  ;

moduleAlias @init {auto start = build.Start();}
  : dottedName ('as' name)? {build.Fill(start, 2).Close(kAlias, start);};

dottedName @init {auto start = build.Start();}
  : name ('.' name)* {build.Close(kDottedName, start);};

importSource @init {auto start = build.Start(); uint32_t dots = 0;}
  : ('.' {dots += 1;} | '...' {dots += 3;})* {build.ImportLevel(start, dots);}
    dottedName? {build.ImportSource(start);}
  ;

importedNames @init {auto start = build.Start();}
  : importedName (',' importedName)*
  | '(' importedName (comma importedName?)* ')'
  | '*' {build.Close(kDottedName, start).Fill(start, 2).Close(kAlias, start);}
  ;
  catch [const NoViableAltException&] {build.FailExpecting("a name");}

importedName @init {auto start = build.Start();}
  : name {build.Close(kDottedName, start);} ('as' name)? {build.Fill(start, 2).Close(kAlias, start);};

// Compound statements.

ifStatement @init {auto start = build.Start();}
  : 'if' namedExpression suite otherwise? {build.Fill(start, 3).Close(kIf, start);};

otherwise @init {auto start = build.Start(); const auto level = build.Descend();}
  : 'elif' namedExpression suite otherwise?
    {build.Fill(start, 3).Close(kIf, start).Close(kBlock, start);}
  | 'else' suite
  ;

elseSuite @init {auto start = build.Start();} : ('else' suite)? {build.Fill(start, 1);};
finallySuite @init {auto start = build.Start();} : ('finally' suite)? {build.Fill(start, 1);};

forStatement @init {auto start = build.Start(); const auto flag = build.AsyncFlag();}
  : ('for' | AsyncFor) targets 'in' expressions suite elseSuite
    {build.Close(kFor, start).Set(flag);}
  ;

whileStatement @init {auto start = build.Start();}
  : 'while' namedExpression suite elseSuite {build.Close(kWhile, start);};

withStatement @init {auto start = build.Start(); const auto flag = build.AsyncFlag();}
  : ('with' | AsyncWith) (withItem (',' withItem)* | ItemsParen withItem (comma withItem?)* ')')
    suite {build.Close(kWith, start).Set(flag);}
  ;
  catch [const NoViableAltException&] {build.FailExpecting("an expression");}

withItem @init {auto start = build.Start();}
  : expression ('as' target)? {build.Fill(start, 2).Close(kWithItem, start);};

tryStatement @init {auto start = build.Start();}
  : 'try' suite handler* elseSuite finallySuite {build.Close(kTry, start).CheckTry();};

handler @init {auto start = build.Start(); Node::Flag flag{};}
  : 'except' ('*' {flag = Node::kGroup;})? (expression ('as' name)?)? {build.Fill(start, 2);} suite
    {build.Close(kHandler, start).Set(flag);}
  ;

matchStatement @init {auto start = build.Start();}
  : Match subject ':' Newline Indent caseClauses Dedent {build.CloseMatch(start);};

subject @init {auto start = build.Start();}
  : item (comma item?)* {build.CloseIfTuple(start).Check(CheckNotStarred);};

caseClause @init {auto start = build.Start();}
  : Case patterns ('if' namedExpression)? {build.Fill(start, 2);} suite {build.Close(kCase, start);};

// Definitions.

definition @init {auto start = build.Start();}
  : ('@' namedExpression Newline)* {const auto flag = build.Close(kDecorators, start).AsyncFlag();}
    ( ('def' | AsyncDef) name typeParameters '(' parameters ')' ('->' expression)?
      {build.Fill(start, 5);} suite {build.Close(kFunction, start).Set(flag);}
    | 'class' name typeParameters bases suite {build.Close(kClass, start);}
    )
  ;
  catch [const NoViableAltException&] {build.FailExpecting("`def` or `class`");}

bases @init {auto start = build.Start();}
  : ('(' arguments? ')')? {build.Close(kArguments, start).Check(CheckBases);};

parameters @init {auto start = build.Start();}
  : (parameter (comma parameter?)*)? {build.CloseParameters(start);};

parameter @init {auto start = build.Start(); const Op kind = build.ParameterKind();}
  : ( ('**'? name (':' expression)? | '*' (name (':' starredExpression)?)?)
      {build.Fill(start, 2);} ('=' expression)?
    | '/'
    )
    {build.Fill(start, 3).Close(kParameter, start).Set(kind);}
  ;

lambdaParameters @init {auto start = build.Start();}
  : (lambdaParameter (comma lambdaParameter?)*)? {build.CloseParameters(start);};

lambdaParameter @init {auto start = build.Start(); const Op kind = build.ParameterKind();}
  : (('**'? name | '*' name?) {build.Fill(start, 2);} ('=' expression)? | '/')
    {build.Fill(start, 3).Close(kParameter, start).Set(kind);}
  ;

typeParameters @init {auto start = build.Start();}
  : ('[' typeParameter (comma typeParameter?)* ']')? {build.Close(kTypeParameters, start);};

typeParameter @init {auto start = build.Start(); const Op kind = build.ParameterKind();}
  : ( (name (':' expression)? | '**' name) {build.Fill(start, 2);} ('=' expression)?
    | '*' name {build.Fill(start, 2);} ('=' starredExpression)?
    )
    {build.Fill(start, 3).Close(kParameter, start).Set(kind);}
  ;
  catch [const NoViableAltException&] {build.FailExpecting("a type parameter");}

// Lists of expressions.

comma : ',' {build.RejectRepeat();};

value : expressions | yieldExpression;
  catch [const NoViableAltException&] {build.FailExpecting("an expression");}

yieldExpression @init {auto start = build.Start();}
  : 'yield'
    ( 'from' expression {build.Close(kYieldFrom, start);}
    | expressions? {build.Fill(start, 1).Close(kYield, start);}
    )
  ;

expressions @init {auto start = build.Start();}
  : starredExpression (comma starredExpression?)* {build.CloseIfTuple(start);};

targets @init {auto start = build.Start();}
  : target (comma target?)* {build.CloseIfTuple(start);};

target @init {auto start = build.Start();}
  : (primary | '*' primary {build.Close(kStarred, start);}) {build.Check(CheckTarget);};
  catch [const NoViableAltException&] {build.FailExpecting("a name");}

starredExpression : expression | starred;
  catch [const NoViableAltException&] {build.FailExpecting("an expression");}

item : namedExpression | starred;

starred @init {auto start = build.Start();}
  : '*' operation {build.Check(CheckUnpacked).Close(kStarred, start);};

// Expressions.

namedExpression @init {auto start = build.Start();}
  : expression (':=' {build.Check(CheckNamedTarget);} expression {build.Close(kNamed, start);})?;

expression @init {auto start = build.Start();}
  : operation (condition {build.Close(kConditional, start);})?
  | lambda
  ;
  catch [const NoViableAltException&] {build.FailExpecting("an expression");}

condition @init {const auto level = build.Descend();} : 'if' operation 'else' expression;

lambda @init {auto start = build.Start(); const auto level = build.Descend();}
  : 'lambda' lambdaParameters ':' expression {build.Close(kLambda, start);};

// One flat rule for all operators; the builder's operator stack applies their precedence.
operation @init {auto start = build.Start();}
  : ({build.Prefix(start);} ('-' | '+' | '~' | 'not' | 'await'))* primary
    ( {build.Infix(start);}
      ( '+' | '-' | '*' | '@' | '/' | '//' | '%' | '**' | '<<' | '>>' | '&' | '|' | '^'
      | '==' | '!=' | '<' | '<=' | '>' | '>=' | 'is' | IsNot | 'in' | NotIn | 'and' | 'or'
      )
      ({build.Prefix(start);} ('-' | '+' | '~' | 'not' | 'await'))* primary
    )*
    {build.CloseOperators(start);}
  ;

primary @init {auto start = build.Start();}
  : ( Name {build.PushName();}
    | literal
    | '(' (items | yieldExpression)? ')' {build.CloseParentheses(start);}
    | '[' items? ']' {build.CloseBrackets(start);}
    | '{' (entry forClause* (comma entry?)*)? '}' {build.CloseBraces(start);}
    | '...' {build.Close(kEllipsis, start);}
    )
    ( '.' Name {build.PushName().Close(kAttribute, start);}
    | '(' arguments? ')' {build.CloseCall(start);}
    | '[' indices ']' {build.Close(kSubscript, start);}
    )*
  ;
  catch [const NoViableAltException&] {build.FailExpecting("an expression");}

name : Name {build.PushName();};

items : item forClause* (comma item?)*;

entry @init {auto start = build.Start();}
  : item (':' {build.Check(CheckKey);} expression {build.Close(kPair, start);})?
  | '**' operation {build.Check(CheckUnpacked).Close(kDoubleStarred, start);}
  ;

forClause @init {auto start = build.Start(); const auto flag = build.AsyncFlag();}
  : ('for' | AsyncFor) targets 'in' operation ('if' operation)*
    {build.Close(kForClause, start).Set(flag);}
  ;

arguments : argument (comma argument?)*;

argument @init {auto start = build.Start();}
  : namedExpression
    ('=' {build.Check(CheckKeyword);} expression {build.Close(kKeyword, start);})?
    (forClause+ {build.Close(kGenerator, start).Check(CheckComprehension);})?
  | '*' expression {build.Close(kStarred, start);}
  | '**' expression {build.Close(kDoubleStarred, start);}
  ;

indices @init {auto start = build.Start();}
  : index (comma index?)* {build.CloseIndices(start);};

index @init {auto start = build.Start();}
  : namedExpression ({build.Check(CheckKey);} sliceRest {build.Close(kSlice, start);})?
  | {build.Fill(start, 1);} sliceRest {build.Close(kSlice, start);}
  | '*' expression {build.Close(kStarred, start);}
  ;
  catch [const NoViableAltException&] {build.FailExpecting("an index");}

sliceRest @init {auto start = build.Start();}
  : ':' expression? {build.Fill(start, 1);} (':' expression?)? {build.Fill(start, 2);};

// Literals.

literal @init {auto start = build.Start();}
  : number
  | (String {build.PushString();} | formattedString)+ {build.CloseStrings(start);}
  | 'True' {build.Close(kTrue, start);}
  | 'False' {build.Close(kFalse, start);}
  | 'None' {build.Close(kNone, start);}
  ;

number : (Integer | Float | Imaginary) {build.PushNumber();};

formattedString @init {auto start = build.Start();}
  : FStringStart {build.Close(kFString, start);} formattedPart* FStringEnd;

formattedPart @init {auto start = build.Start(); Field field;}
  : FStringText {build.PushString();}
  | '{' value ('=' {field.echo = build.EchoedText(start);})?
    ('!' Name {field.conversion = build.Conversion();})? (FormatColon format)? '}'
    {build.CloseField(start, field);}
  ;

format @init {auto start = build.Start();} : formattedPart* {build.CloseFormat(start);};

// Patterns, which build the expressions that they look like.

patterns @init {auto start = build.Start();}
  : patternItems {build.CloseIfTuple(start).Check(CheckNotStarred);};

patternItems : patternItem (comma patternItem?)*;

patternItem @init {auto start = build.Start();}
  : pattern
  | '*' name {build.Close(kStarred, start);}
  ;
  catch [const NoViableAltException&] {build.FailExpecting("a pattern");}

pattern @init {auto start = build.Start();}
  : closedPattern ('|' closedPattern {build.Close(kBinary, start).Set(Op::kBitOr);})*
    ('as' name {build.CheckCapture().Close(kAsPattern, start);})?
  ;

closedPattern @init {auto start = build.Start();}
  : literalPattern
  | valuePattern
    ( {build.CheckCapture();} '(' (patternArgument (comma patternArgument?)*)? ')'
      {build.CloseCall(start);}
    )?
  | '(' patternItems? ')' {build.CloseParentheses(start);}
  | '[' patternItems? ']' {build.Close(kList, start);}
  | '{' (patternEntry (comma patternEntry?)*)? '}'
    {build.Close(kDict, start).Check(CheckMappingPattern);}
  ;
  catch [const NoViableAltException&] {build.FailExpecting("a pattern");}

literalPattern @init {auto start = build.Start();}
  : (literal | '-' number {build.Close(kUnary, start).Set(Op::kMinus);})
    ( {const Op op = build.InfixOp();} ('+' | '-') number
      {build.Close(kBinary, start).Set(op).Check(CheckComplexPattern);}
    )?
  ;

valuePattern @init {auto start = build.Start();}
  : name ({build.CheckCapture();} '.' name {build.Close(kAttribute, start);})*;

patternArgument @init {auto start = build.Start();}
  : pattern ('=' {build.Check(CheckKeyword);} pattern {build.Close(kKeyword, start);})?;

patternEntry @init {auto start = build.Start();}
  : (literalPattern | valuePattern) ':' pattern {build.Close(kPair, start);}
  | '**' name {build.CheckCapture().Close(kDoubleStarred, start);}
  ;
