#include "equivalence.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory_resource>
#include <unordered_set>

#include "normal_form.h"
#include "tvmscript/base/list_index.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/ir/walk.h"
#include "wording.h"

namespace tvmscript::migrate {
namespace {

std::string_view KeyText(const ir::Ref<ir::String>& key) { return key->value; }

using ir::Kind;
using ir::Object;
using ir::Var;
using Objects = std::vector<const Object*>;

constexpr size_t kUsualVariables = 64;

const Object* Address(const Object* node) { return node; }
template <class T>
const Object* Address(const ir::Ref<T>& node) {
  return node.get();
}

bool IsUnknown(const Object& node) {
  if (const auto* type = node.As<ir::PrimType>()) return type->dtype.is_unknown();
  if (const auto* var = node.As<Var>()) return var->ty->Is<ir::UnknownType>();
  return node.Is<ir::UnknownExpr>() || node.Is<ir::UnknownType>() || node.Is<ir::UnknownStmt>();
}

/// A type that says no more than "an address", or "no value".
bool IsVague(const Object& type) {
  if (const auto* pointer = type.As<ir::PointerType>()) return IsVague(*pointer->element_type);
  const auto* scalar = type.As<ir::PrimType>();
  return (scalar != nullptr && (scalar->dtype.is_handle() || scalar->dtype.is_void())) ||
         type.Is<ir::StringType>() || (type.Is<ir::TupleType>() && ir::IsVoid(type.To<ir::Type>()));
}

bool IsKernelCall(const ir::Call& call) {
  const auto* op = call.op.As<ir::Op>();
  return op != nullptr && op->family == ir::Op::Family::kRelax &&
         op->name.find("call_tir") != std::string_view::npos;
}

std::optional<int64_t> NumberOf(const Object& node) {
  if (const auto* flag = node.As<ir::Bool>()) return flag->value ? 1 : 0;
  if (const auto* number = node.As<ir::Int>()) return number->value;
  if (const auto* constant = node.As<ir::IntImm>()) return constant->value;
  return std::nullopt;
}

bool SameData(const ir::FieldInfo& field, const Object& left, const Object& right) {
  if (field.type == ir::FieldType::kString)
    return field.Read<std::string>(left) == field.Read<std::string>(right);
  if (field.type == ir::FieldType::kInt)
    return field.Read<int64_t>(left) == field.Read<int64_t>(right);
  if (field.type == ir::FieldType::kBool || field.type == ir::FieldType::kEnum)
    return field.Read<uint8_t>(left) == field.Read<uint8_t>(right);
  // The nodes with other data have no variables.
  return ir::StructuralEqual(left, right);
}

class Comparison {
 public:
  Verdict Run(const Object& before, const Object& after) && {
    if (Equal(&before, &after) && (before.partial() || after.partial()))
      verdict_.kind = Verdict::Kind::kUnproven;
    return std::move(verdict_);
  }

 private:
  bool Equal(const Object* left, const Object* right) {
    // Scalar types, operators and small integers are shared.
    return left == right || EqualInForm(left, right);
  }

  bool EqualInForm(const Object* left, const Object* right) {
    if ((left != nullptr && left->Is<ir::Stmt>()) || (right != nullptr && right->Is<ir::Stmt>()))
      return EqualBodies(left, right);
    return EqualNodes(before_.Plain(left), after_.Plain(right));
  }

  bool EqualNodes(const Object* left, const Object* right) {
    if (left == nullptr || right == nullptr) return left == right || EqualToNothing(left, right);
    if (left == right) return true;
    const bool equal =
        left->kind() == right->kind() ? EqualKinds(*left, *right) : EqualAcross(*left, *right);
    if (!equal && verdict_.place.empty() && !left->Is<Var>()) verdict_.place = left->span();
    return equal;
  }

  bool Differ(std::string difference) {
    verdict_ = {Verdict::Kind::kDifferent, {}, std::move(difference)};
    return false;
  }
  bool Differ(const Object* left, const Object* right) {
    return Differ(DescribeChange(left, right));
  }

  bool EqualToNothing(const Object* left, const Object* right) {
    const Object& present = left != nullptr ? *left : *right;
    if (present.Is<ir::Map>())
      return EqualMaps(left != nullptr ? left->As<ir::Map>() : nullptr,
                       right != nullptr ? right->As<ir::Map>() : nullptr);
    // "Void" left a dtype open.
    const auto* dtype = left != nullptr ? left->As<ir::DataTypeValue>() : nullptr;
    return (dtype != nullptr && dtype->value.is_void()) || present.partial() || Differ(left, right);
  }

  template <class Left, class Right>
  bool EqualLists(const Left& left, const Right& right) {
    if (left.size() != right.size())
      return Differ(fmt::format("{} items become {}", left.size(), right.size()));
    for (size_t i = 0; i < left.size(); ++i) {
      if (!Equal(Address(left[i]), Address(right[i]))) return false;
    }
    return true;
  }

  bool EqualFields(const Object& left, const Object& right,
                   std::initializer_list<std::string_view> except = {}) {
    for (const ir::FieldInfo& field : FieldsOf(left.kind())) {
      if (!field.essential() || std::ranges::find(except, field.name) != except.end()) continue;
      if (field.type == ir::FieldType::kNode) {
        if (!Equal(field.Child(left), field.Child(right))) return false;
        continue;
      }
      const size_t count = field.ChildCount(left);
      if (field.access == nullptr ? !SameData(field, left, right)
                                  : count != field.ChildCount(right)) {
        return left.partial() || right.partial() ||
               Differ(fmt::format("the `{}` of {} changes", field.name, Describe(left)));
      }
      for (size_t i = 0; i < count; ++i) {
        if (!Equal(field.Child(left, i), field.Child(right, i))) return false;
      }
    }
    return true;
  }

  bool EqualKinds(const Object& left, const Object& right) {
    switch (left.kind()) {
      case Kind::kVar:
      case Kind::kDataflowVar:
        return EqualVars(left.To<Var>(), right.To<Var>());
      case Kind::kPrimType:
      case Kind::kPointerType:
        return IsVague(left) || IsVague(right) || left.partial() || right.partial()
                   ? EqualAcross(left, right)
                   : EqualFields(left, right);
      case Kind::kScalarType:
        return EqualFields(left, right, {"value"});
      case Kind::kBufferType:
        return EqualFields(left, right, {"data", "handle"});
      case Kind::kMap:
        return EqualMaps(left.As<ir::Map>(), right.As<ir::Map>());
      case Kind::kCall:
        return EqualCalls(left.To<ir::Call>(), right.To<ir::Call>());
      case Kind::kOp:
        return LastingName(left.To<ir::Op>()) == LastingName(right.To<ir::Op>()) ||
               Differ(fmt::format("`{}` becomes `{}`", left.To<ir::Op>().name,
                                  right.To<ir::Op>().name));
      case Kind::kOmittedMetadata:
        return EqualFields(left, right, {"type_key"});
      case Kind::kTarget:
        return KeepsOptions(*left.To<ir::Target>().config, *right.To<ir::Target>().config);
      case Kind::kAttrs:
        return EqualAttributes(left.To<ir::Attrs>(), right.To<ir::Attrs>());
      case Kind::kAttrStmt:
        return EqualAttributeStatements(left.To<ir::AttrStmt>(), right.To<ir::AttrStmt>());
      case Kind::kFunction:
        return (before_.NoteParameters(left.To<ir::Function>()) &&
                        after_.NoteParameters(right.To<ir::Function>())
                    ? EqualFields(left, right)
                    : EqualWithValues(left.To<ir::Function>(), right.To<ir::Function>()));
      case Kind::kBindingBlock:
      case Kind::kDataflowBlock: {
        const Objects old = before_.Bindings(left.To<ir::BindingBlock>());
        const Objects now = after_.Bindings(right.To<ir::BindingBlock>());
        return (old.size() != now.size() && (left.partial() || right.partial())) ||
               EqualLists(old, now);
      }
      case Kind::kIRModule:
        return EqualModules(left.To<ir::IRModule>(), right.To<ir::IRModule>());
      default:
        return EqualFields(left, right);
    }
  }

  /// For nodes that one release spells as another kind than the other does.
  bool EqualAcross(const Object& left, const Object& right) {
    if (IsUnknown(left) || IsUnknown(right)) return true;
    if (const auto* scalar = left.As<ir::ScalarType>()) return Equal(scalar->dtype.get(), &right);
    if (left.Is<ir::Type>()) {
      const auto is_address = [](const Object& type) {
        return IsVague(type) || type.Is<ir::PointerType>();
      };
      return (is_address(left) && is_address(right)) ||
             (left.Is<ir::AnyType>() && right.Is<ir::StringType>()) || Differ(&left, &right);
    }
    const auto* call = right.As<ir::Call>();
    if (left.Is<Var>() && call != nullptr && dialect::OwnerOf(*call) != nullptr)
      return Pair(before_.StorageOf(left), after_.StorageOf(right));
    if (const auto* load = left.As<ir::TensorLoad>();
        load != nullptr && call != nullptr && call->Calls(ir::Op::Family::kTir, "masked_load"))
      return EqualLists(Masked({load->source.get()}, *load), call->args);
    const auto* evaluate = right.As<ir::Evaluate>();
    call = evaluate != nullptr ? evaluate->value.As<ir::Call>() : nullptr;
    if (const auto* store = left.As<ir::BufferStore>();
        store != nullptr && call != nullptr && call->Calls(ir::Op::Family::kTir, "masked_store"))
      return EqualLists(Masked({store->buffer.get(), store->value.get()}, *store), call->args);
    if (left.Is<ir::Allocate>() && right.Is<ir::AllocBuffer>())
      return EqualAllocations(left.To<ir::Allocate>(), right.To<ir::AllocBuffer>());
    if (left.kind() <= Kind::kInt && NumberOf(left) == NumberOf(right)) return true;
    // What is unknown on one side may be a constant, and so folded, on the other.
    return (left.Is<ir::Expr>() && (left.partial() || right.partial())) || Differ(&left, &right);
  }

  bool EqualAttributeStatements(const ir::AttrStmt& left, const ir::AttrStmt& right) {
    if (LastingKey(left.attr_key) != right.attr_key) return Differ("an attribute's key changes");
    const auto* cast = left.value.As<ir::Call>();
    const bool is_zeroed = left.attr_key == "reduce_scope" && cast != nullptr &&
                           cast->Calls(ir::Op::Family::kTir, "reinterpret") &&
                           ir::IsConstant(*cast->args[0], 0) && ir::IsConstant(*right.value, 0);
    return EqualFields(left, right, {"attr_key", is_zeroed ? "value" : ""});
  }

  static Objects Masked(Objects operands, const auto& access) {
    for (const ir::Ref<ir::Expr>& index : access.indices) operands.push_back(index.get());
    operands.push_back(access.predicate.get());
    return operands;
  }

  /// Two variables that meet for the first time are each other's from then on.
  bool Pair(const Var* left, const Var* right, bool* is_new = nullptr) {
    if (IsUnknown(*left) || IsUnknown(*right)) return true;
    const auto [partner, is_first] = partners_.try_emplace(left, right);
    if (is_new != nullptr) *is_new = is_first;
    return (is_first ? taken_.insert(right).second : partner->second == right) ||
           Differ(fmt::format("{} becomes another variable", Describe(*left)));
  }

  bool EqualVars(const Var& left, const Var& right) {
    if (left.is_buffer() && right.is_buffer()) {
      // Two views of one storage are the same if their types are.
      if (std::exchange(views_[&left], &right) == &right) return true;
      return Pair(before_.StorageOf(left), after_.StorageOf(right)) &&
             Equal(left.ty.get(), right.ty.get());
    }
    bool is_new = false;
    return Pair(&left, &right, &is_new) && (!is_new || Equal(left.ty.get(), right.ty.get()));
  }

  bool EqualAllocations(const ir::Allocate& left, const ir::AllocBuffer& right) {
    const ir::BufferType& type = right.buffer->buffer();
    const Var* storage = after_.StorageOf(*right.buffer);
    if (!ir::IsConstant(*left.condition, 1) ||
        left.buffer_var->ty->To<ir::PointerType>().storage_scope != type.storage_scope ||
        before_.IsVolatile(*left.buffer_var) != after_.IsVolatile(*storage))
      return Differ("an allocation's scope, condition or volatility changes");
    return Pair(left.buffer_var.get(), storage) && Equal(left.dtype.get(), type.dtype.get()) &&
           EqualLists(left.extents, type.shape) &&
           Equal(left.annotations.get(), right.annotations.get());
  }

  /// 0.23 binds the items of a tuple that is given a name, and nothing can use them.
  static bool IsIdle(std::span<const ir::Stmt* const> rest, const ir::Stmt* other) {
    const auto* bind = rest[0]->As<ir::Bind>();
    const auto* rival = other != nullptr ? other->As<ir::Bind>() : nullptr;
    if (bind == nullptr || (rival != nullptr && bind->var->name.ends_with(rival->var->name)) ||
        (other != nullptr && other->Is<ir::UnknownStmt>()))
      return false;
    const std::string& name = bind->var->name;
    const size_t number = name.find_last_not_of("0123456789");
    bool is_idle = number != std::string::npos && number + 1 < name.size() && name[number] == '_' &&
                   (rival == nullptr || !rival->var->name.starts_with(name));
    ir::Walk(*bind->value,
             [&](const Object& node) { return is_idle = is_idle && !node.Is<ir::Call>(); });
    return is_idle && std::ranges::none_of(rest.subspan(1), [&](const ir::Stmt* later) {
             return ir::UsesVar(*later, [&](const Var& var) { return &var == bind->var.get(); });
           });
  }

  bool EqualBodies(const Object* left, const Object* right) {
    const auto is_single = [](const Object* body) {
      return body != nullptr && body->kind() >= Kind::kIfThenElse &&
             body->kind() <= Kind::kSBlockRealize;
    };
    if (is_single(left) && is_single(right)) return EqualNodes(left, right);
    const std::vector<const ir::Stmt*> old = before_.Statements(left);
    const std::vector<const ir::Stmt*> now = after_.Statements(right);
    const auto is_unknown = [](const ir::Stmt* statement) { return IsUnknown(*statement); };
    const bool may_differ =
        std::ranges::any_of(old, is_unknown) || std::ranges::any_of(now, is_unknown);
    size_t next = 0;
    for (size_t i = 0; i < old.size(); ++i) {
      const ir::Stmt* other = next < now.size() ? now[next] : nullptr;
      if (old.size() - i > now.size() - next && IsIdle(std::span(old).subspan(i), other)) continue;
      // Unknown statements do not tell how many they stand for.
      if (may_differ && old.size() != now.size()) return true;
      if (other == nullptr) return Differ(old[i], nullptr);
      if (old[i]->Is<ir::UnknownStmt>() && other->Is<ir::UnknownStmt>()) {
        if (!Equal(old[i]->To<ir::UnknownStmt>().body.get(),
                   other->To<ir::UnknownStmt>().body.get()))
          return false;
      } else if (!EqualNodes(old[i], other)) {
        return false;
      }
      ++next;
    }
    return next == now.size() || may_differ || Differ(nullptr, now[next]);
  }

  bool EqualCalls(const ir::Call& left, const ir::Call& right) {
    if (dialect::OwnerOf(left) != nullptr && dialect::OwnerOf(right) != nullptr)
      return Pair(before_.StorageOf(left), after_.StorageOf(right));
    const auto* op = left.op.As<ir::Op>();
    if (op == nullptr) return EqualFields(left, right);
    if (IsKernelCall(left)) {
      Objects old_inputs;
      Objects new_inputs;
      return EqualLists(before_.Arguments(left, old_inputs), after_.Arguments(right, new_inputs)) &&
             EqualLists(old_inputs, new_inputs) && EqualFields(left, right, {"args"});
    }
    // These give no value, whatever their type says, and later releases add default arguments.
    const std::string_view name = LastingName(*op);
    const bool has_defaults = name == "tvm_storage_sync" || name.ends_with("_group");
    if (op->family != ir::Op::Family::kTir || !(has_defaults || name == "ptx_mma"))
      return EqualFields(left, right);
    const size_t count =
        has_defaults ? std::min(left.args.size(), right.args.size()) : right.args.size();
    return Equal(op, right.op.get()) && EqualLists(left.args, std::span(right.args).first(count));
  }

  bool EqualMaps(const ir::Map* left, const ir::Map* right) {
    const auto is_flag = [](std::string_view key) {
      return key == "s_tir" || key == "tirx.volatile";
    };
    const ListIndex<std::string_view> index;
    size_t matched = 0;
    for (size_t i = 0; left != nullptr && i < left->size(); ++i) {
      const std::string key = LastingKey(left->keys[i]->value);
      if (is_flag(key)) continue;
      const size_t position = right != nullptr ? index.Find(right->keys, key, KeyText) : 0;
      const ir::Ref<Object>* other =
          right != nullptr && position < right->size() ? &right->values[position] : nullptr;
      if (other == nullptr) return Differ(fmt::format("the attribute `{}` is missing", key));
      if (!Equal(left->values[i].get(), other->get())) return false;
      ++matched;
    }
    for (size_t i = 0; right != nullptr && i < right->size(); ++i)
      matched -= is_flag(right->keys[i]->value) ? 0 : 1;
    return matched == 0 || Differ("there is a new attribute");
  }

  /// A release may add an attribute to an operator, or drop one that says nothing.
  bool EqualAttributes(const ir::Attrs& left, const ir::Attrs& right) {
    if (left.type_key == ir::Attrs::kFreeForm) return EqualFields(left, right);
    for (size_t i = 0; i < left.fields->size(); ++i) {
      const std::string& key = left.fields->keys[i]->value;
      const Object* value = left.fields->values[i].get();
      const ir::Ref<Object>* other = right.fields->Find(key);
      const bool is_empty =
          value == nullptr || (value->Is<ir::Array>() && value->To<ir::Array>().items.empty());
      if (other != nullptr
              ? !Equal(value, other->get())
              : !is_empty && !Differ(fmt::format("the attribute `{}` is missing", key)))
        return false;
    }
    return true;
  }

  /// A release may fill in more of a target's options.
  bool KeepsOptions(const ir::Map& left, const ir::Map& right) {
    for (size_t i = 0; i < left.size(); ++i) {
      const Object& value = *left.values[i];
      const ir::Ref<Object>* other = right.Find(left.keys[i]->value);
      const bool is_kept = other == nullptr
                               ? value.Is<ir::String>() && value.To<ir::String>().value.empty()
                           : value.Is<ir::Map>() && (*other)->Is<ir::Map>()
                               ? KeepsOptions(value.To<ir::Map>(), (*other)->To<ir::Map>())
                               : ir::StructuralEqual(value, **other);
      if (!is_kept) return Differ(fmt::format("the target's `{}` changes", left.keys[i]->value));
    }
    return true;
  }

  /// For a function that holds a scalar parameter to a value.
  bool EqualWithValues(const ir::Function& left, const ir::Function& right) {
    const auto value_of = [](const ir::Ref<Var>& parameter) -> const Object* {
      const auto* scalar = parameter->ty.As<ir::ScalarType>();
      return scalar != nullptr ? scalar->value.get() : nullptr;
    };
    return EqualFields(left, right) &&
           std::ranges::equal(left.params, right.params, [&](const auto& old, const auto& now) {
             return Equal(value_of(old), value_of(now));
           });
  }

  /// Whether anything but the callee of a call with `tir_vars` names the function.
  static bool HasPlainUse(const Object& root, std::string_view name) {
    bool found = false;
    ir::Walk(root, [&](const Object& node) {
      if (const auto* global = node.As<ir::GlobalVar>()) found = found || global->name_hint == name;
      const auto* call = node.As<ir::Call>();
      if (call == nullptr || !IsKernelCall(*call) || call->args.size() != 3) return !found;
      found = found || HasPlainUse(*call->args[1], name);
      return false;
    });
    return found;
  }

  bool EqualKernels(const ir::IRModule& module, const std::string& name, const ir::PrimFunc& left,
                    const ir::PrimFunc& right) {
    const ir::List<Var> parameters = before_.Parameters(left, name);
    const auto is_same = [](const auto& a, const auto& b) { return a.get() == b.get(); };
    const auto uses_it = [&](const auto& function) { return HasPlainUse(*function, name); };
    if (!std::ranges::equal(parameters, left.params, is_same) &&
        std::ranges::any_of(module.functions, uses_it))
      return Differ(fmt::format("the parameters of `{}` move, but not for all its callers", name));
    return EqualLists(parameters, after_.Parameters(right, name)) &&
           EqualFields(left, right, {"params"});
  }

  /// The callers come first, since they tell the order of a kernel's parameters.
  bool EqualModules(const ir::IRModule& left, const ir::IRModule& right) {
    if (!EqualFields(left, right, {"functions"})) return false;
    for (const bool of_kernels : {false, true}) {
      for (size_t i = 0; i < std::min(left.functions.size(), right.functions.size()); ++i) {
        const auto* old = left.functions[i].As<ir::PrimFunc>();
        const auto* now = right.functions[i].As<ir::PrimFunc>();
        if ((old != nullptr && now != nullptr) != of_kernels) continue;
        const std::string& name = left.globals[i]->name_hint;
        const bool equal = of_kernels ? EqualKernels(left, name, *old, *now)
                                      : Equal(left.functions[i].get(), right.functions[i].get());
        if (!equal && verdict_.place.empty()) verdict_.place = left.functions[i]->span();
        if (!equal) return false;
      }
    }
    return true;
  }

  NormalForm before_;
  NormalForm after_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<const Var*, const Var*> partners_{kUsualVariables, &memory_};
  std::pmr::unordered_set<const Var*> taken_{kUsualVariables, &memory_};
  /// The buffer that each was last found equal to.
  std::pmr::unordered_map<const Var*, const Var*> views_{&memory_};
  Verdict verdict_;
};

}  // namespace

Verdict Compare(const ir::Object& before, const ir::Object& after) {
  return Comparison().Run(before, after);
}

}  // namespace tvmscript::migrate
