#include "assist/support.h"

namespace tvmscript::assist {
namespace {

/// With a space on either side of each.
std::string Offered(const std::string& text, const eval::Options& options = {},
                    const std::string& imports = kImports) {
  const Marked marked(text, imports);
  std::string words = " ";
  for (const Completion& item : Complete(marked.source, options, marked.cursor).items)
    words += item.text + ' ';
  return words;
}

bool Offers(const std::string& text, const std::string& word, const eval::Options& options = {}) {
  return Offered(text, options).find(' ' + word + ' ') != std::string::npos;
}

/// The callee, and the parameter at the cursor.
std::string Active(const std::string& text) {
  const Marked marked(text);
  const std::optional<Signature> signature = SignatureAt(marked.source, {}, marked.cursor);
  if (!signature) return "nothing";
  const Span span = signature->active ? signature->parameters[*signature->active] : Span();
  const std::string parameter = signature->text.substr(span.begin, span.end - span.begin);
  return signature->text.substr(0, signature->text.find('(') + 1) +
         parameter.substr(0, parameter.find_first_of(":="));
}

/// `kModule` with a new line in the middle of a function.
std::string InKernel(const std::string& line) {
  return std::string(kModule).insert(kModule.find("for i, k"), line + "\n        ");
}
std::string InMain(const std::string& line) {
  return std::string(kModule).insert(kModule.find("z = "), line + "\n            ");
}

TEST(Completion, ListsADialectInHalfWrittenLines) {
  for (const char* line : {"T.$", "C = T.al$", "T.if$", "for j in T.$", "C = T.max(1, [T.$",
                           "C = T.$alloc_buffer((4,))", "if 1 < T.$:"}) {
    for (const char* word : {"alloc_buffer", "axis", "exp", "int32"})
      EXPECT_TRUE(Offers(InKernel(line), word)) << line << ": " << word;
  }
  EXPECT_TRUE(Offers(InKernel("T.axis.$"), "remap"));
  EXPECT_TRUE(Offers(InKernel("T.cuda.$"), "warp_sync"));
  EXPECT_TRUE(Offers(InMain("u = R.$"), "matmul"));
  EXPECT_TRUE(Offers(InMain("u = R.nn.$"), "relu"));
  EXPECT_FALSE(Offers(InMain("u = R.$"), "relu"));
}

TEST(Completion, WorksInDecoratorsAndSignatures) {
  EXPECT_TRUE(Offers("@T.$", "prim_func"));
  EXPECT_TRUE(Offers("@I.ir_module\nclass M:\n    @R.$\n", "function"));
  EXPECT_TRUE(Offers("@R.function\ndef f(x: R.$\n" + kModule, "Tensor"));
  EXPECT_TRUE(Offers("def make():\n from tvm.script import tirx as X\n @X.prim_func\n def f(a: X.$",
                     "Buffer"));
}

TEST(Completion, FollowsTheVersion) {
  const eval::Options old{.version = dialect::Version::k23};
  EXPECT_TRUE(Offers(InKernel("T.$"), "block", old));
  EXPECT_FALSE(Offers(InKernel("T.$"), "sblock", old));
  EXPECT_TRUE(Offers(InKernel("T.$"), "sblock"));
  EXPECT_FALSE(Offers(InKernel("T.$"), "block"));
}

TEST(Completion, ListsTheFunctionsOfTheModule) {
  EXPECT_EQ(Offered(InMain("u = cls.$")), " main total ");
  EXPECT_EQ(Offered(InMain("u = R.call_tir(cls.to$")), " main total ");
  EXPECT_EQ(Offered(InKernel("Net.$")), " main total ");
}

TEST(Completion, ListsTheKeywordsThatAreLeft) {
  const std::string line = InKernel("C = T.alloc_buffer((4,), scope='local', $");
  EXPECT_TRUE(Offers(line, "dtype="));
  EXPECT_FALSE(Offers(line, "shape="));
  EXPECT_FALSE(Offers(line, "scope="));
  EXPECT_EQ(Offered(InMain("u = R.nn.softmax(y, $")), " axis= ");
  const std::string call = InMain("u = R.call_tir(cls.total, (y,), $");
  EXPECT_TRUE(Offers(call, "out_ty="));
  EXPECT_FALSE(Offers(call, "out_sinfo="));
  EXPECT_TRUE(Offers(call, "out_sinfo=", {.version = dialect::Version::k25}));
  EXPECT_TRUE(Offers(InMain("u = R.call_packed('f', y, $"), "ty_args="));
}

TEST(Completion, ListsTheMembersOfValues) {
  for (const char* word : {"access_ptr", "data", "shape", "sub", "view", "vload"})
    EXPECT_TRUE(Offers(InKernel("x = A.$"), word)) << word;
  const eval::Options old{.version = dialect::Version::k23};
  EXPECT_TRUE(Offers(InKernel("x = A.$"), "vload", old));
  for (const char* word : {"layout", "ptr_to", "sub", "view"})
    EXPECT_FALSE(Offers(InKernel("x = A.$"), word, old)) << word;
  EXPECT_EQ(Offered(InKernel("n = T.int32()\n        n.$")), " astype equal ");
  EXPECT_EQ(Offered(kPipe + "    pipe.$"), " put slots ");
  EXPECT_TRUE(Offers(kPipe + "    pipe.slots.$", "shape"));
  EXPECT_EQ(Offered(kPipe + "    pipe.put(0, $"), " item= ");
  EXPECT_EQ(Active(InKernel("A.vload($")), "vload(begin");
}

TEST(Completion, NarrowsAnInstruction) {
  for (const char* word : {"ld", "and_", "addr", "SINK"})
    EXPECT_TRUE(Offers(InKernel("T.ptx.$"), word)) << word;
  EXPECT_TRUE(Offers(InKernel("T.ptx.ld.$"), "global_"));
  EXPECT_TRUE(Offers(InKernel("T.ptx.ld.$"), "shared__cta"));
  EXPECT_EQ(Offered(InKernel("T.ptx.abs.f32.$")), " ftz ");
  EXPECT_FALSE(Offers(InKernel("T.ptx.cp.async_.bulk.tensor.$"), "2d"));
}

TEST(Completion, OmitsWhatTvmLacksOrIgnores) {
  EXPECT_FALSE(Offers(InKernel("T.$"), "buffer_offset"));
  EXPECT_FALSE(Offers(InMain("u = R.$"), "DTensor"));
  EXPECT_TRUE(Offers(InMain("u = R.dist.$"), "DTensor"));
  EXPECT_EQ(Offered(InKernel("T.max(1, $")), " b= ");
  EXPECT_EQ(Offered(InKernel("T.cuda.warp_sync($")), " ");
  EXPECT_EQ(Offered(InKernel("T.grid(1, $")), " dtype= ");
}

TEST(Completion, LeavesTheRestToPython) {
  for (const std::string& text :
       {kModule + "x = T.$", InKernel("np.$"), InKernel("# T.$"), InKernel("x = 'T.$'"),
        InKernel("len($"), InMain("T = y\n            T.$")})
    EXPECT_EQ(Offered(text), " ") << text;
  EXPECT_EQ(Offered("@T.prim_func\ndef f():\n    T.$", {}, "import tilelang.language as T\n"), " ");
}

TEST(Signature, FollowsAnUnclosedCall) {
  EXPECT_EQ(Active(InKernel("C = T.alloc_buffer($")), "T.alloc_buffer(shape");
  EXPECT_EQ(Active(InKernel("C = T.alloc_buffer((4, $")), "T.alloc_buffer(shape");
  EXPECT_EQ(Active(InKernel("C = T.alloc_buffer((4, 4), 'in$")), "T.alloc_buffer(dtype");
  EXPECT_EQ(Active(InKernel("C = T.alloc_buffer((4,),\n scope=$")), "T.alloc_buffer(scope");
  EXPECT_EQ(Active(InKernel("C = T.alloc_buffer((4,), wrong=$")), "T.alloc_buffer(");
  EXPECT_EQ(Active(InKernel("for a, b, c in T.grid(1, 2, $")), "T.grid(*extents");
  EXPECT_EQ(Active(InMain("u = R.nn.softmax(y, $)")), "R.nn.softmax(axis");
  EXPECT_EQ(Active(InMain("u = cls.main(x, $")), "main(w");
  EXPECT_EQ(Active("@T.macro\ndef m(a, b): pass\n" + InKernel("m(b=$")), "m(b");
  EXPECT_EQ(Active(InKernel("C = T.alloc_buffer((4,))$")), "nothing");
  EXPECT_EQ(Active(kModule + "T.alloc_buffer($"), "nothing");
}

}  // namespace
}  // namespace tvmscript::assist
