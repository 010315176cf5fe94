// Formats random Python, in which constructs meet that no fixture has together.

#include <map>
#include <random>
#include <vector>

#include "format/formatted.h"

namespace tvmscript::format {
namespace {

/// `$x` stands for one choice of the rule `x`, and `_` for a gap between tokens in brackets. The
/// first choice of each rule leads to an end.
const std::map<char, std::vector<std::string_view>>& Grammar() {
  static const std::map<char, std::vector<std::string_view>> rules = {
      {'#',
       {"# c", "#c", "# noqa", "# fmt: skip", "# fmt: off", "# fmt: on", "# tvmscript: ignore"}},
      {'g', {"\n", "\n\n", " $#\n", "\n$#\n"}},
      {'n', {"a", "name", "aLongerName", "é"}},
      {'q',
       {"'a'", "\" b \"", "\"\"", "'\"'", "r'\\d'", "'''a\nb'''", "f'{a+b!r}'", "'\\1'", "'2'"}},
      {'p',
       {"$n",
        "$n",
        "$q",
        "$q _$q",
        "1",
        "1.",
        "...",
        "(_$e_)",
        "(_$l_)",
        "[_$l_]",
        "{_$e:_$e_}",
        "$p(_$l_)",
        "$p(_k=$e_)",
        "$p[_$e_]",
        "$p[_$e,_$l]",
        "$p[$e:$e]",
        "$p _._$n",
        "T.int64($e)",
        "[_$e _for i, j in $p _if $p_]",
        "(yield $v)",
        "(x := $e)"}},
      {'o', {"$p", "$p", "$p", "$o _+_ $o", "$o*$o", "$o**$o", "$o _and $o", "$o<$o", "-$o"}},
      {'e', {"$o", "$o", "$o", "$o", "$o", "not $o", "$o if _$o else $e", "lambda a,_b=$n:_$e"}},
      {'l', {"$e", "", "$e,", "$e_,_$e", "$e,_*$p,"}},
      {'v', {"$e", "$e", "(_$e_)", "$e,", "$e, $e"}},
      {'t', {"$n", "($n)", "a, b", "a,", "(a,_b)", "A[$e]", "$p.x"}},
      {'s',
       {"$v", "$t=$v", "$t=$t=$v", "$n+=$v", "$n:$e=$v", "return $v", "assert $e, $e", "del $t",
        "from a import (_b_,_c)", "$s;$s", "$s \\\n;$s"}},
      {';', {"\n", "\n", "\n", "\n\n", ";\n", " $#\n", "\n$#\n", "\n $#\n", "\n\\\n"}},
      {'w', {"$e", "$e as $t", "$w,_$w"}},
      {'a', {"a", "", "a:_$e", "a,_b=$e_", "*a:$e,"}},
      {'b', {"$;$>", "$;$>", "$;$>", "$s$;", "...$;"}},
      {'>', {"$s$;", "$S", "$S$S"}},
      {'S',
       {"$s$;", "$s$;", "if $e:$b", "if $e:$belse:$b", "for $t in $v:$b", "with $w:$b",
        "with (_$w_):$b", "def g(_$a_):$b", "@$e$;def g(_$a_)->$e:$b", "class C(_$l_):$b",
        "try:$bexcept $e:$b"}},
  };
  return rules;
}

class Author {
 public:
  std::string Write(std::string_view pattern, int depth) {
    std::string text;
    for (size_t at = 0; at < pattern.size(); ++at) {
      const char c = pattern[at];
      if (c == '(' || c == '[' || c == '{') ++brackets_;
      if (c == ')' || c == ']' || c == '}') --brackets_;
      if (c == '$') {
        text += Choose(pattern[++at], depth);
      } else if (c != '_') {
        text += c;
      } else if (brackets_ > 0 && Below(12) == 0) {
        text += Choose('g', 2);
      }
    }
    return text;
  }

  uint32_t Below(size_t count) { return random_() % count; }

 private:
  std::string Choose(char rule, int depth) {
    const std::vector<std::string_view>& choices = Grammar().at(rule);
    std::string text = Write(choices[depth > 0 ? Below(choices.size()) : 0], depth - 1);
    if (rule != '>') return text;
    std::string indented;
    for (const char c : text) {
      if (indented.empty() || indented.ends_with('\n')) indented += "  ";
      indented += c;
    }
    return indented;
  }

  std::minstd_rand random_{1};
  int brackets_ = 0;
};

TEST(Format, KeepsRandomCodeAndSettlesInOneRun) {
  constexpr int kRounds = 3000;
  Author author;
  int valid = 0;
  for (int round = 0; round < kRounds && !HasFailure(); ++round) {
    const Source source("", "@T.macro\ndef f():\n" + author.Write("$>", 6 + round % 5));
    if (HasErrors(syntax::Parse(source).diagnostics())) continue;
    ++valid;
    const uint32_t width = 1 + author.Below(60);
    SCOPED_TRACE(width);
    Formatted(source.text(), {width});
  }
  EXPECT_GT(valid, kRounds / 2);
}

}  // namespace
}  // namespace tvmscript::format
