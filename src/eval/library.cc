#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "builtin.h"
#include "python/objects.h"
#include "relax/relax.h"
#include "tir/device.h"
#include "tir/tir.h"
#include "tirx/tirx.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/dialect/device_intrinsics.h"
#include "tvmscript/dialect/relax_operators.h"
#include "tvmscript/eval/respelling.h"
#include "unmodelled.h"

namespace tvmscript::eval {
namespace {

using Alias = std::pair<std::string_view, std::string_view>;

/// The modules that scripts import under another path, and those that only hold others.
constexpr auto kModules = std::to_array<Alias>({
    {"tvm", "tvm"},
    {"tvm.ir", "tvm.ir"},
    {"tvm.ir.expr", "tvm.ir"},
    {"tvm.relax", "tvm.relax"},
    {"tvm.relax.op", "R"},
    {"tvm.relax.script", "R"},
    {"tvm.script", "tvm.script"},
    {"tvm.script.ir", "I"},
    {"tvm.script.ir_builder", "tvm.script"},
    {"tvm.script.parser", "tvm.script"},
    {"tvm.script.relax", "R"},
    {"tvm.script.tir", "T"},
    {"tvm.script.tirx", "T"},
    {"tvm.script.tirx.tile", "T.tile"},
    {"tvm.tir", "tvm.tirx"},
    {"tvm.tirx", "tvm.tirx"},
    {"tvm.tirx.expr", "tvm.tirx"},
    {"tvm.tirx.op", "tvm.tirx"},
    {"tvm.tirx.script", "T"},
    {"tvm.tirx.script.builder", "T"},
    {"tvm.tirx.script.tile", "T.tile"},
});

/// The modules of TVM's library for CUDA kernels, below either of its two roots. All share one
/// namespace.
constexpr std::string_view kCudaLibrary = "tvm.backend.cuda";
constexpr auto kCudaModules = std::to_array<std::string_view>(
    {"", ".iket", ".lang", ".lang.alloc_pool", ".lang.pipeline", ".lang.warp_role",
     ".tile_primitive.gemm_async", ".tile_primitive.gemm_async.tcgen05",
     ".tile_primitive.tma_utils"});

/// The path of the namespace that a module is, where the two differ or it has no rows. Else empty.
std::string_view AliasOf(std::string_view module) {
  const auto* alias = std::ranges::find(kModules, module, &Alias::first);
  if (alias != kModules.end()) return alias->second;
  for (const std::string_view root :
       {kCudaLibrary, std::string_view("tvm.tirx.cuda"), {"tvm.tirx"}}) {
    if (!module.starts_with(root)) continue;
    const std::string_view rest = module.substr(root.size());
    if (std::ranges::count(kCudaModules, rest) != 0 &&
        (root != "tvm.tirx" || rest.starts_with(".lang")))
      return kCudaLibrary;
  }
  return {};
}

constexpr auto kTypeNames = std::to_array<std::string_view>(
    {"", "any", "known", "expr", "exprs", "dtype", "type", "int", "bool", "str", "data", "dict"});

/// The rows of every table, by name.
const std::vector<const BuiltinRow*>& AllRows() {
  static const std::vector<const BuiltinRow*> kRows = [] {
    std::vector<const BuiltinRow*> rows;
    for (const auto table :
         {DefinitionBuiltins, ModuleBuiltins, TirBufferBuiltins, TirBlockBuiltins,
          TirStatementBuiltins, TirExpressionBuiltins, TirCallBuiltins, TirLayoutBuiltins,
          RelaxBuiltins, PythonBuiltins, StandardLibraryBuiltins, TvmBuiltins, ObjectBuiltins,
          TirxScopeBuiltins, TirxHardwareBuiltins, TirxPoolBuiltins, TirxBarrierBuiltins,
          TirxJitBuiltins}) {
      for (const BuiltinRow& row : table()) rows.push_back(&row);
    }
    std::ranges::stable_sort(rows, {}, &BuiltinRow::name);
    return rows;
  }();
  return kRows;
}

template <class Key>
std::span<const BuiltinRow* const> RowsWith(std::string_view wanted, Key key) {
  return {std::ranges::lower_bound(AllRows(), wanted, {}, key),
          std::ranges::upper_bound(AllRows(), wanted, {}, key)};
}

std::span<const BuiltinRow* const> RowsNamed(std::string_view name) {
  using Rows = std::span<const BuiltinRow* const>;
  static const std::unordered_map<std::string_view, Rows> kByName = [] {
    std::unordered_map<std::string_view, Rows> by_name(2 * AllRows().size());
    for (const BuiltinRow* const& row : AllRows()) {
      Rows& rows = by_name[row->name];
      rows = {rows.empty() ? &row : rows.data(), rows.size() + 1};
    }
    return by_name;
  }();
  const auto found = kByName.find(name);
  return found == kByName.end() ? Rows() : found->second;
}

/// The rows in a namespace, and in those inside it.
std::span<const BuiltinRow* const> RowsBelow(std::string_view path) {
  const std::string prefix = std::string(path) + '.';
  return RowsWith(prefix,
                  [&](const BuiltinRow* row) { return row->name.substr(0, prefix.size()); });
}

/// What follows `path` and a dot in `name`, or empty.
std::string_view Below(std::string_view name, std::string_view path) {
  const bool is_below =
      name.size() > path.size() && name[path.size()] == '.' && name.starts_with(path);
  return is_below ? name.substr(path.size() + 1) : std::string_view();
}

bool IsDialect(std::string_view path) {
  return path.size() == 1 || path[1] == '.' || path == "Axis";
}

/// The names directly in a namespace. `skips_leaves` drops most of those that have no members.
std::vector<std::string_view> MembersOf(const Interpreter& in, std::string_view path,
                                        bool skips_leaves = false) {
  std::vector<std::string_view> members;
  const auto add = [&](std::string_view rest) {
    const std::string_view name = rest.substr(0, rest.find('.'));
    if (rest.empty() || (skips_leaves && name.size() == rest.size())) return;
    if (members.empty() || members.back() != name) members.push_back(name);
  };
  for (const BuiltinRow* row : RowsBelow(path)) {
    if (row->versions.Contains(in.version)) add(Below(row->name, path));
  }
  if (path[0] == 'T') {
    for (const dialect::Intrinsic& intrinsic : dialect::DeviceIntrinsics()) {
      if (!intrinsic.versions.Contains(in.version)) continue;
      add(path == "T" ? intrinsic.name : Below(intrinsic.name, path.substr(2)));
    }
  }
  if (kTirx.Contains(in.version)) ListTirxNames(path, members);
  if (path == "T") {
    for (const dialect::Intrinsic& intrinsic : dialect::Intrinsics()) {
      if (intrinsic.versions.Contains(in.version)) add(intrinsic.name);
    }
    members.insert(members.end(), {"int8", "int16", "int32", "int64", "uint8", "uint16", "uint32",
                                   "uint64", "bfloat16", "float16", "float32", "float64", "bool"});
  } else if (path[0] == 'R') {
    std::vector<std::string_view> operators;
    ListRelaxOperators(in, operators);
    for (const std::string_view name : operators)
      add(path == "R" ? name : Below(name, path.substr(2)));
  }
  return members;
}

bool IsNamespace(const Interpreter& in, std::string_view path) {
  if (path.starts_with("R.") && dialect::IsRelaxNamespace(path.substr(2))) return true;
  return std::ranges::any_of(
      RowsBelow(path), [&](const BuiltinRow* row) { return row->versions.Contains(in.version); });
}

/// Every file prepares the intrinsics that it names anew.
const std::vector<dialect::Parameter>& ParsedOnce(std::string_view signature) {
  struct Parsed {
    std::unique_ptr<const std::string> text;
    std::vector<dialect::Parameter> parameters;
  };
  thread_local std::unordered_map<std::string_view, Parsed> known;
  if (const auto found = known.find(signature); found != known.end())
    return found->second.parameters;
  auto text = std::make_unique<const std::string>(signature);
  const std::string_view kept = *text;
  return known.emplace(kept, Parsed{std::move(text), dialect::ParseSignature(kept)})
      .first->second.parameters;
}

Value ParseDefault(std::string_view text) {
  if (text == "True" || text == "False") return Value::Bool(text == "True");
  if (text.starts_with('\'') || text.starts_with('"'))
    return Value::Text(text.substr(1, text.size() - 2));
  int64_t number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ptr == text.end())
    return Value::Int(number);
  double real = 0;
  const bool is_real = std::from_chars(text.begin(), text.end(), real).ptr == text.end();
  return is_real ? Value::Float(real) : Value::None();
}

}  // namespace

Library::Library(Interpreter& interpreter) : in_(interpreter) {
  constexpr size_t kUsualMembers = 48;
  members_.reserve(kUsualMembers);
}

const Namespace& Library::Space(std::string_view path) {
  const auto [entry, is_new] = spaces_.try_emplace(std::string(path));
  if (is_new) entry->second.path = path;
  return entry->second;
}

Builtin& Library::Prepare(std::string name, std::string_view signature, Value (*handler)(Call&)) {
  Builtin& builtin = builtins_.emplace_back(Builtin{std::move(name), {}, handler});
  const std::vector<dialect::Parameter>& parameters = ParsedOnce(signature);
  builtin.parameters.reserve(parameters.size());
  for (const dialect::Parameter& parameter : parameters) {
    const auto* known = std::ranges::find(kTypeNames, parameter.type);
    const auto type = known != kTypeNames.end()
                          ? static_cast<Builtin::Type>(known - kTypeNames.begin())
                          : Builtin::Type::kData;
    Value fallback = parameter.fallback.empty() ? Value() : ParseDefault(parameter.fallback);
    if (fallback.is_bound() && !fallback.is_none())
      fallback = ConvertArgument(in_, type, std::move(fallback));
    builtin.parameters.push_back({parameter, type, std::move(fallback)});
  }
  return builtin;
}

const Builtin& Library::Prepare(const BuiltinRow& row) {
  // A row means the same in every file, and a thread may check thousands of small ones.
  thread_local std::unordered_map<const BuiltinRow*, Builtin> rows;
  if (const auto found = rows.find(&row); found != rows.end()) return found->second;
  return rows[&row] = std::move(Prepare(std::string(row.name),
                                        row.signature == "=" ? "" : row.signature, row.handler));
}

Value Library::Import(std::string_view module) {
  if (const std::string_view alias = AliasOf(module); !alias.empty())
    return Value::Of(Space(alias));
  if (const size_t dot = module.rfind('.'); dot != std::string_view::npos) {
    const Value parent = Import(module.substr(0, dot));
    Value member = parent.is_bound() ? Find(parent.space(), module.substr(dot + 1)) : Value();
    return member.tag() == Value::Tag::kNamespace ? member : Value();
  }
  return module.size() > 1 && IsNamespace(in_, module) ? Value::Of(Space(module)) : Value();
}

Value Library::Resolve(const Namespace& space, std::string_view name) {
  const std::string path =
      space.path.empty() ? std::string(name) : space.path + '.' + std::string(name);
  const BuiltinRow* found = nullptr;
  for (const BuiltinRow* row : RowsNamed(path)) {
    if (row->versions.Contains(in_.version) || (in_.is_between_releases && found == nullptr))
      found = row;
  }
  if (found != nullptr) {
    const Value builtin = Value::Of(Prepare(*found));
    return found->signature == "=" ? Invoke(in_, builtin, {}, {}) : builtin;
  }
  if (space.path.empty()) return {};
  Value value;
  if (space.path == "T") value = FindTirName(in_, name);
  if (path.starts_with("T.") && !value.is_bound())
    value = FindDeviceName(in_, std::string_view(path).substr(2));
  if (space.path[0] == 'R') value = FindRelaxOperatorBuiltin(in_, std::string_view(path).substr(2));
  if (!value.is_bound()) value = FindTirxName(in_, space.path, name);
  if (value.is_bound()) return value;
  if (const std::string_view alias = AliasOf(path); !alias.empty()) return Value::Of(Space(alias));
  if (IsNamespace(in_, path)) return Value::Of(Space(path));
  if (space.path == "tvm.script") return name == "ir_module" ? Find(Space("I"), name) : Value();
  if ((space.path == "tvm.tirx" || space.path == "tvm.ir") && IsSharedWithScript(name))
    return Find(Space("T"), name);
  if (space.path == "tvm.relax" && name.starts_with("call_")) return Find(Space("R"), name);
  return {};
}

Value Library::Find(const Namespace& space, std::string_view name) {
  std::string key = space.path + '.' + std::string(name);
  if (const auto found = members_.find(key); found != members_.end()) return found->second;
  Value value = Resolve(space, name);
  members_.emplace(std::move(key), value);
  return value;
}

std::vector<std::string_view> Library::Members(std::string_view path) const {
  return MembersOf(in_, path);
}

Value Library::Global(const Node& name) {
  const std::string_view spelling = in_.Spelling(name);
  if (Value value = Find(Space(""), spelling); value.is_bound()) return value;
  if (!IsPythonBuiltin(spelling)) return {};
  return in_.Unknown(name.span, fmt::format("Python's `{}` is not run", spelling));
}

Value Library::Member(const Namespace& space, const Node& name) {
  const NameId id = in_.Id(name);
  if (id < recent_.size() && recent_[id].first == &space) return recent_[id].second;
  Value value = Find(space, in_.Spelling(id));
  if (!value.is_bound()) return ReportMissing(space, name);
  if (id >= recent_.size()) recent_.resize(std::max<size_t>(id + 1, in_.main_file().ids.size()));
  recent_[id] = {&space, value};
  return value;
}

Value Library::ReportMissing(const Namespace& space, const Node& name) {
  const std::string_view spelling = in_.Spelling(name);
  const std::string path = fmt::format("{}.{}", space.path, spelling);
  if (space.path == "math" && !IsMathMember(spelling)) {
    return in_.Report(codes::kUndefinedMember, name.span,
                      fmt::format("Python has no `{}`{}", path,
                                  DidYouMean(spelling, MembersOf(in_, space.path), "math.")));
  }
  if (!IsDialect(space.path)) return in_.Unknown(name.span, fmt::format("`{}` is not run", path));
  if (IsUnmodelled(path, in_.version))
    return in_.Report(codes::kUnsupported, name.span,
                      fmt::format("`{}` is not supported yet", path));
  std::string cure = UsesInstead(path, in_.version);
  if (cure.empty()) cure = DidYouMean(spelling, MembersOf(in_, space.path), space.path + ".");
  // `R.relu` is `R.nn.relu`.
  for (const std::string_view member : MembersOf(in_, space.path, /*skips_leaves=*/true)) {
    const std::string inner = fmt::format("{}.{}", space.path, member);
    const bool has_members =
        inner == "T.tile" || HasDeviceMembers(inner) || IsNamespace(in_, inner);
    if (!has_members || !Find(Space(inner), spelling).is_bound()) continue;
    cure = fmt::format("; did you mean `{}.{}`?", inner, spelling);
    break;
  }
  return in_.Report(codes::kUndefinedMember, name.span,
                    fmt::format("TVM {} has no `{}`{}", Name(in_.version), path, cure));
}

}  // namespace tvmscript::eval
