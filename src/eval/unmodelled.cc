#include "unmodelled.h"

#include <algorithm>
#include <array>
#include <string>

#include "tvmscript/dialect/intrinsics.h"

namespace tvmscript::eval {
namespace {

using dialect::Since;
using dialect::Until;
using dialect::Version;

// Each list is words with a space on either side.

constexpr std::string_view kPythonBuiltins =
    " "
    "ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup "
    "BlockingIOError BrokenPipeError BufferError BytesWarning ChildProcessError "
    "ConnectionAbortedError ConnectionError ConnectionRefusedError ConnectionResetError "
    "DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception "
    "ExceptionGroup FileExistsError FileNotFoundError FloatingPointError FutureWarning "
    "GeneratorExit IOError ImportError ImportWarning IndentationError IndexError "
    "InterruptedError IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError "
    "ModuleNotFoundError NameError NotADirectoryError NotImplemented NotImplementedError "
    "OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError "
    "PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError "
    "RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError "
    "SystemExit TabError TimeoutError TypeError UnboundLocalError UnicodeDecodeError "
    "UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning UserWarning "
    "ValueError Warning ZeroDivisionError __build_class__ __debug__ __doc__ __file__ __import__ "
    "__loader__ __name__ __package__ __spec__ abs aiter all anext any ascii bin bool breakpoint "
    "bytearray bytes callable chr classmethod compile complex copyright credits delattr dict "
    "dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr "
    "hash help hex id input int isinstance issubclass iter len license list locals map max "
    "memoryview min next object oct open ord pow print property quit range repr reversed round "
    "set setattr slice sorted staticmethod str sum super tuple type vars zip ";

/// The members of `T` that belong to TIRx, the GPU dialect.
constexpr std::string_view kTirx =
    " "
    "ComposeLayout DtypeConstructor ExecScope Layout LetAnnotation LocalVectorAnnotation "
    "SMEMPool ScopeIdDef TMEMPool builder parser "
    "register_script_namespace scalar_wrapper tile.compose_op ";

constexpr std::string_view kMath =
    " "
    "acos acosh asin asinh atan atan2 atanh cbrt ceil comb copysign cos cosh degrees dist e erf "
    "erfc exp exp2 expm1 fabs factorial floor fma fmax fmin fmod frexp fsum gamma gcd hypot inf "
    "isclose isfinite isinf isnan isnormal isqrt issubnormal lcm ldexp lgamma log log10 log1p "
    "log2 modf nan nextafter perm pi pow prod radians remainder signbit sin sinh sqrt sumprod "
    "tan tanh tau trunc ulp ";

/// What builds IR by hand, or needs a compiler.
constexpr std::string_view kBuilderOnly =
    " "
    "T.CallEffectKind T.CommReducer T.IterVar T.Reduce T.arg "
    "T.block_name_suffix_context T.call_kernel T.func_name "
    "I.IRModuleFrame I.decl_function I.def_function I.lookup_name R.emit_te "
    "R.If R.Then R.Else R.SeqExpr R.arg R.emit_var_binding R.func_name "
    "R.func_ret_value R.dist.DeviceMesh "
    "R.dist.Placement ";

/// What the dialects' modules hold only because they import it.
constexpr std::string_view kIncidental =
    " "
    "I.entry I.frame I.ir I.parser R.builder R.builtin.builtin R.ccl.ccl R.dist.Any "
    "R.dist.DTensorProxy R.dist.IRBuilder R.dist.IRModuleFrame R.dist.Optional R.dist.Range "
    "R.dist.TensorProxy R.dist.Union R.grad.Expr R.grad.grad R.image.image R.memory.memory R.nn.nn "
    "R.parser R.vision.Expr R.vision.nms R.vm.vm ";

/// Those of either kind that only some releases have.
constexpr auto kInSomeReleases = std::to_array<std::pair<dialect::Versions, std::string_view>>({
    {Until(Version::k24), " T.let T.llvm_lookup_intrinsic_id "},
    {Until(Version::k25),
     " R.dist.DTensorStructInfo R.dist.PrimExpr R.dist.StructInfoProxy R.dist.TensorStructInfo "
     "R.func_ret_struct_info "},
    {{Version::k25, Version::k25}, " T.SwizzleLayout T.TMEMStages "},
    {Until(Version::k26), " T.ProducerLoad "},
    {Since(Version::k26),
     " R.dist.DTensorType R.dist.Expr R.dist.TensorType R.dist.TypeProxy R.func_ret_ty "
     "R.func_ret_type "},
    {Since(Version::k27), " I.GenericConst "},
});

constexpr std::string_view kSharedWithScript =
    " "
    "Add And BitwiseAnd BitwiseNot BitwiseOr BitwiseXor Broadcast BufferLoad Call Cast Div EQ "
    "FloatImm FloorDiv FloorMod GE GT IntImm LE LShift LT Max Min Mod Mul NE Not Or RShift Ramp "
    "Range Select Shuffle SizeVar StringImm Sub Var abs bitwise_and bitwise_not bitwise_or "
    "bitwise_xor call_intrin cast ceildiv floordiv floormod infinity isfinite isinf max "
    "max_value min min_value shift_left shift_right truncdiv truncmod ";

bool Lists(std::string_view words, std::string_view word) {
  if (word.empty()) return false;
  for (size_t at = 0; (at = words.find(word, at + 1)) != std::string_view::npos;) {
    if (words[at - 1] == ' ' && words.substr(at + word.size()).starts_with(' ')) return true;
  }
  return false;
}

}  // namespace

bool IsPythonBuiltin(std::string_view name) { return Lists(kPythonBuiltins, name); }

bool IsMathMember(std::string_view name) { return name.starts_with('_') || Lists(kMath, name); }

bool IsUnmodelled(std::string_view path, dialect::Version version) {
  const auto has = [&](const auto& row) {
    return row.first.Contains(version) && Lists(row.second, path);
  };
  return Lists(kBuilderOnly, path) || Lists(kIncidental, path) ||
         std::ranges::any_of(kInSomeReleases, has) ||
         (HasMutableScalars(version) && path.starts_with("T.") && Lists(kTirx, path.substr(2)));
}

bool IsSharedWithScript(std::string_view name) {
  return Lists(kSharedWithScript, name) || dialect::FindIntrinsic(name) != nullptr;
}

}  // namespace tvmscript::eval
