#include "tvmscript/library/edit.h"

#include <algorithm>
#include <map>

#include "library/entries.h"
#include "library/revise.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/update.h"
#include "tvmscript/library/traverse.h"

namespace tvmscript {
namespace {

using ir::FieldType;
using ir::Kind;
using ir::Object;
using ir::Ref;

/// Nodes whose fields depend on each other in ways that only their own makers know.
void RequireEditable(Kind kind, std::string_view field) {
  const bool is_data = kind < Kind::kPrimType || kind == Kind::kOp || kind == Kind::kTarget;
  if (!is_data && (kind != Kind::kIRModule || (field != "globals" && field != "functions"))) return;
  Fail(codes::kInvalidCall, "`{}` cannot be built field by field", ir::KindName(kind));
}

int64_t ToInteger(const Node& value) { return Const(value, ir::kInt64).To<ir::IntImm>().value; }

void SetList(Object& node, Kind kind, const ir::FieldInfo& field, const Node& value) {
  const ir::List<Object>& items = value.To<ir::Array>().items;
  if (field.type == FieldType::kInts) {
    for (const Ref<Object>& item : items)
      field.Write<std::vector<int64_t>>(node).push_back(ToInteger(item));
    return;
  }
  for (size_t i = 0; i < items.size(); ++i)
    field.SetChild(node, i, Fitted(kind, field, items[i], ir::DataType::Void()));
}

/// `node` is blank in that field. A number takes the dtype `like`.
void SetField(Object& node, Kind kind, const ir::FieldInfo& field, Node value, ir::DataType like) {
  switch (field.type) {
    case FieldType::kNode:
      return field.SetChild(node, 0, Fitted(kind, field, std::move(value), like));
    case FieldType::kNodes:
    case FieldType::kInts:
      return SetList(node, kind, field, value);
    case FieldType::kBool:
      field.Write<bool>(node) = IsTrue(Const(value, ir::kBool));
      return;
    case FieldType::kEnum:
      if (value.As<ir::String>() != nullptr)
        Fail(codes::kTypeMismatch, "`{}` of `{}` takes a number, not a name", field.name,
             ir::KindName(kind));
      field.Write<uint8_t>(node) = Const(value, ir::DataType::UInt(8)).To<ir::IntImm>().value;
      return;
    case FieldType::kInt:
      field.Write<int64_t>(node) = ToInteger(value);
      return;
    case FieldType::kFloat:
      field.Write<double>(node) = Const(value, ir::kFloat64).To<ir::FloatImm>().value;
      return;
    case FieldType::kString:
      field.Write<std::string>(node) = value.To<ir::String>().value;
      return;
    case FieldType::kDataType:
      field.Write<ir::DataType>(node) = ToDataType(value);
      return;
    case FieldType::kName:
      break;
  }
  Fail(codes::kInvalidCall, "`{}` cannot be set", field.name);
}

void ClearList(Object& node, const ir::FieldInfo& field) {
  if (field.type == FieldType::kInts) field.Write<std::vector<int64_t>>(node).clear();
  if (field.type == FieldType::kNodes) ir::ClearChildren(node, field);
}

/// A constant's dtype decides which numbers it holds.
Node ReplaceInInteger(const Node& node, const NamedValues& fields) {
  Node type = node.Field("ty");
  Node value = type ? node : Node(0);
  for (const auto& [name, given] : fields)
    (FieldNamed(Kind::kIntImm, name).name == "ty" ? type : value) = given;
  Node constant = Const(value, ToDataType(type));
  if (constant.As<ir::IntImm>() == nullptr)
    Fail(codes::kTypeMismatch, "an `IntImm` needs an integer dtype");
  return constant;
}

Node WithChangedAttrs(Node node, FunctionRef<void(ir::Map&)> change) {
  if (node.As<ir::BaseFunc>() == nullptr && node.As<ir::IRModule>() == nullptr) {
    Fail(codes::kTypeMismatch, "only functions and modules have attributes, not {}",
         Describe(node.get()));
  }
  const ir::FieldInfo& field = FieldNamed(node.get()->kind(), "attrs");
  ir::Map attrs = node.Field(field).To<ir::Map>();
  change(attrs);
  Provenance provenance = node.provenance();
  Ref<Object> changed = ir::Update(std::move(node).Take(), [&](Object& owner) {
    field.SetChild(owner, 0, attrs.size() > 0 ? ir::Finish(std::move(attrs)) : nullptr);
  });
  return {std::move(changed), std::move(provenance)};
}

}  // namespace

Node Construct(Kind kind, NamedValues fields) {
  RequireEditable(kind, "");
  return Replace(ir::Construct(kind, [](Object& /*blank*/) {}), std::move(fields));
}

Node Replace(Node node, NamedValues fields) {
  const Kind kind = node.To().kind();
  if (kind == Kind::kIntImm) return ReplaceInInteger(node, fields);
  Provenance provenance = node.provenance();
  for (const auto& [name, value] : fields) {
    RequireEditable(kind, name);
    provenance.Merge(value.provenance());
  }
  const dialect::Version version = provenance.version.value_or(dialect::kNewest);
  Ref<Object> changed = Revise(std::move(node).Take(), version, [&](Object& draft) {
    for (auto& [name, value] : fields) {
      const ir::FieldInfo& field = FieldNamed(kind, name);
      if (field.role == ir::FieldRole::kDerived) {
        Fail(codes::kInvalidCall, "`{}` of `{}` follows from its other fields", name,
             ir::KindName(kind));
      }
      const Object* old = field.type == FieldType::kNode ? field.Child(draft) : nullptr;
      ClearList(draft, field);
      SetField(draft, kind, field, std::move(value), DTypeOf(old));
    }
  });
  return {std::move(changed), std::move(provenance)};
}

Node WithAttr(Node node, std::string_view key, Node value) {
  Provenance provenance = node.provenance();
  provenance.Merge(value.provenance());
  const auto set = [&](ir::Map& attrs) { attrs.Set(key, std::move(value).Take()); };
  return {WithChangedAttrs(std::move(node), set).Take(), std::move(provenance)};
}

Node WithoutAttr(Node node, std::string_view key) {
  return WithChangedAttrs(std::move(node), [&](ir::Map& attrs) {
    const Ref<Object>* value = attrs.Find(key);
    if (value == nullptr) return;
    const ptrdiff_t index = value - attrs.values.data();
    attrs.keys.erase(attrs.keys.begin() + index);
    attrs.values.erase(attrs.values.begin() + index);
  });
}

Node WithFunctions(Node module, const NamedValues& functions) {
  if (!module) module = ir::Make<ir::IRModule>();
  Provenance provenance = module.provenance();
  const auto& original = module.To<ir::IRModule>();
  struct Member {
    Ref<ir::GlobalVar> global;
    Ref<ir::BaseFunc> function;
  };
  std::map<std::string, Member> members;
  for (size_t i = 0; i < original.globals.size(); ++i)
    members[original.globals[i]->name_hint] = {original.globals[i], original.functions[i]};
  for (const auto& [name, given] : functions) {
    provenance.Merge(given.provenance());
    const auto& function = given.To<ir::BaseFunc>();
    members[name] = {ir::Make<ir::GlobalVar>(function.ty, name), &function};
  }
  Ref<Object> assembled = ir::Update(std::move(module).Take(), [&](Object& draft) {
    auto& result = static_cast<ir::IRModule&>(draft);
    result.globals.clear();
    result.functions.clear();
    for (auto& [name, member] : members) {
      result.globals.push_back(member.global);
      result.functions.push_back(std::move(member.function));
    }
  });
  const auto relink = [&](Node node) {
    const auto* global = node.As<ir::GlobalVar>();
    const auto found = global != nullptr ? members.find(global->name_hint) : members.end();
    return found != members.end() ? Node(found->second.global) : std::move(node);
  };
  return Mutate({std::move(assembled), std::move(provenance)}, relink, Shared::kOnce);
}

}  // namespace tvmscript
