#include <algorithm>
#include <array>
#include <unordered_set>

#include "buffer.h"
#include "expr.h"
#include "function.h"
#include "stmt.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/blocks.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::print {
namespace {

using VarSet = std::unordered_set<const ir::Var*>;

void ForEachVar(const ir::Object& root, FunctionRef<void(const ir::Var&)> visit) {
  ir::UsesVar(root, [&](const ir::Var& var) {
    visit(var);
    return false;
  });
}

/// The attributes that are written as the decorator's keywords.
constexpr std::array<std::string_view, 2> kFlags{"s_tir", "tirx.persistent_kernel"};

bool HasFlag(const Printer& p, const ir::PrimFunc& function, std::string_view key) {
  return HasMutableScalars(p.version) && function.attrs && function.attrs->Find(key) != nullptr;
}

void PrintDecorator(Printer& p, const ir::PrimFunc& function) {
  std::vector<std::string_view> keywords;
  if (IsPrivate(function)) keywords.emplace_back("private=True");
  if (HasFlag(p, function, kFlags[0])) keywords.emplace_back("s_tir=True");
  if (HasFlag(p, function, kFlags[1])) keywords.emplace_back("persistent=True");
  if (p.module == nullptr && NeedsChecksOff(p, function))
    keywords.emplace_back("check_well_formed=False");
  p.Statement() << '@';
  p.T("prim_func");
  if (keywords.empty()) return;
  Join(p.out << '(', keywords, [&](std::string_view keyword) { p.out << keyword; });
  p.out << ')';
}

/// The `int64` variables that only the types of buffer parameters define.
std::vector<const ir::Var*> TypeVarsOf(const ir::PrimFunc& function) {
  VarSet seen;
  for (const ir::Ref<ir::Var>& param : function.params) seen.insert(param.get());
  std::vector<const ir::Var*> symbols;
  for (const ir::Ref<ir::Var>& param : function.params) {
    if (!param->is_buffer()) continue;
    ForEachVar(*param->ty, [&](const ir::Var& var) {
      if (var.dtype() == ir::kInt64 && seen.insert(&var).second) symbols.push_back(&var);
    });
  }
  return symbols;
}

/// From 0.26 on: every buffer stands in the signature. An extent is quoted where Python could not
/// evaluate it, which is at a variable's first mention and in arithmetic on a `TypeVar`.
void PrintUnifiedParams(Printer& p, const ir::PrimFunc& function,
                        std::span<const ir::Var* const> symbols) {
  const VarSet type_vars(symbols.begin(), symbols.end());
  VarSet mentioned = type_vars;
  const auto needs_quotes = [&](const ir::Expr& extent) {
    bool quoted = false;
    ForEachVar(extent, [&](const ir::Var& var) {
      const bool computes = type_vars.contains(&var) && &var != &extent && !p.options.type_params;
      quoted = mentioned.insert(&var).second || computes || quoted;
    });
    return quoted;
  };
  const FunctionRef<bool(const ir::Expr&)> quotes(needs_quotes);
  for (const ir::Ref<ir::Var>& param : function.params) {
    if (!param->is_buffer()) p.Define(*param);
  }
  Join(p.out, function.params, [&](const ir::Ref<ir::Var>& param) {
    if (!param->is_buffer()) {
      p.out << p.names.Find(*param) << ": ";
      mentioned.insert(param.get());
      return PrintType(p, *param->ty);
    }
    PrintBufferParameter(p, *param, &quotes);
  });
}

/// Until 0.25: whether a buffer can stand in the signature, in place of its handle.
bool IsPlain(const Printer& p, const ir::BufferType& type, bool shares_data,
             FunctionRef<bool(const ir::Var&)> is_used) {
  const auto is_symbolic = [](const auto& extent) {
    return ir::UsesVar(*extent, [](const ir::Var&) { return true; });
  };
  return p.options.sugar && type.strides.empty() && ir::IsConstant(*type.elem_offset, 0) &&
         type.storage_scope == "global" &&
         type.data_alignment == ir::BufferType::kDefaultAlignment && type.offset_factor == 1 &&
         !type.auto_broadcast && type.axis_separators.empty() &&
         std::ranges::none_of(type.shape, is_symbolic) && !shares_data &&
         (type.handle->unique() || !is_used(*type.handle));
}

/// Returns the buffers that are left to `T.match_buffer`.
std::vector<const ir::Var*> PrintHandleParams(Printer& p, const ir::PrimFunc& function) {
  // By a data variable, the one type that has it, or null if several do.
  std::unordered_map<const ir::Object*, const ir::Type*> owners;
  for (const ir::Ref<ir::Var>& param : function.params) {
    if (!param->is_buffer()) continue;
    if (!param->buffer().handle) {
      Fail(codes::kUnsupported, "the buffer parameter `{}` has no handle, which TVM {} needs",
           param->name, Name(p.version));
    }
    const auto entry = owners.try_emplace(param->buffer().data.get(), param->ty.get()).first;
    if (entry->second != param->ty.get()) entry->second = nullptr;
  }
  std::optional<VarSet> used;
  const auto is_used = [&](const ir::Var& handle) {
    if (!used) {
      used.emplace();
      ForEachVar(*function.body, [&](const ir::Var& var) { used->insert(&var); });
    }
    return used->contains(&handle);
  };

  std::vector<const ir::Var*> matched;
  Join(p.out, function.params, [&](const ir::Ref<ir::Var>& param) {
    if (param->is_buffer() &&
        IsPlain(p, param->buffer(), owners.at(param->buffer().data.get()) == nullptr, is_used)) {
      return PrintBufferParameter(p, *param);
    }
    if (param->is_buffer()) matched.push_back(param.get());
    const ir::Var& var = param->is_buffer() ? *param->buffer().handle : *param;
    p.out << p.Define(var) << ": ";
    PrintType(p, *var.ty);
  });
  return matched;
}

/// The root block, if a reader would add exactly this one. Null otherwise.
const ir::SBlock* ImplicitRoot(const ir::PrimFunc& function) {
  const auto* realize = function.body.As<ir::SBlockRealize>();
  if (realize == nullptr || !realize->iter_values.empty() ||
      !ir::IsConstant(*realize->predicate, 1))
    return nullptr;
  const ir::SBlock& root = *realize->block;
  const bool is_bare = !root.annotations && root.match_buffers.empty() && root.reads.empty() &&
                       root.writes.empty() && !root.init;
  return is_bare && dialect::NeedsRootBlock(*root.body, !root.alloc_buffers.empty()) ? &root
                                                                                     : nullptr;
}

void PrintBody(Printer& p, const ir::PrimFunc& function) {
  const ir::SBlock* root = p.options.sugar ? ImplicitRoot(function) : nullptr;
  if (root == nullptr) return PrintStatements(p, StatementsOf(function.body));
  // TVM does not apply the prefix inside this comment.
  p.Statement() << "# with T." << BlockFunction(p) << "(\"root\"):";
  PrintBlockAllocations(p, *root);
  PrintStatements(p, StatementsOf(root->body));
}

}  // namespace

void PrintPrimFunc(Printer& p, const ir::PrimFunc& function, std::string_view name) {
  p.in_prim_func = true;
  p.in_s_tir = HasFlag(p, function, "s_tir");
  PrintDecorator(p, function);
  p.out.Line();
  p.Open(function);
  p.SetRoot(function);
  const auto symbols =
      HasTypeVars(p.version) ? TypeVarsOf(function) : std::vector<const ir::Var*>();
  PrintDef(p, name, symbols);
  std::vector<const ir::Var*> matched;
  if (HasUnifiedTypes(p.version)) {
    PrintUnifiedParams(p, function, symbols);
  } else {
    matched = PrintHandleParams(p, function);
  }
  p.out << ')';
  if (!ir::IsVoid(*function.ret_type)) {
    p.out << " -> ";
    PrintType(p, *function.ret_type);
  }
  p.BeginBody();
  PrintAttributes(p, function, name,
                  std::span(kFlags).first(HasMutableScalars(p.version) ? kFlags.size() : 0));
  for (const ir::Var* buffer : matched)
    PrintBufferDefinition(p, *buffer, "match_buffer", buffer->buffer().handle.get());
  PrintBody(p, function);
  p.Close();
  p.in_prim_func = false;
}

}  // namespace tvmscript::print
