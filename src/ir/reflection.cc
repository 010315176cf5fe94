// The only file that sees every node's field list. It turns them into descriptors, and into the
// per-kind functions that free, copy and walk a node.

#include "tvmscript/ir/reflection.h"

#include <array>

#include "tvmscript/base/fail.h"
#include "tvmscript/ir/layout.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/runtime.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/tirx.h"
#include "tvmscript/ir/update.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::ir {
namespace {

template <class T>
constexpr FieldInfo::Access kNodeAccess{[](const void*) { return size_t{1}; },
                                        [](const void* field, size_t) -> const Object* {
                                          return static_cast<const Ref<T>*>(field)->get();
                                        },
                                        [](void* field, size_t, Ref<Object> child) {
                                          *static_cast<Ref<T>*>(field) = std::move(child).To<T>();
                                        },
                                        T::kKinds};

template <class T>
constexpr FieldInfo::Access kListAccess{
    [](const void* field) { return static_cast<const List<T>*>(field)->size(); },
    [](const void* field, size_t index) -> const Object* {
      return (*static_cast<const List<T>*>(field))[index].get();
    },
    [](void* field, size_t index, Ref<Object> child) {
      auto& list = *static_cast<List<T>*>(field);
      (index < list.size() ? list[index] : list.emplace_back()) = std::move(child).To<T>();
    },
    T::kKinds};

struct Storage {
  FieldType type;
  const FieldInfo::Access* access = nullptr;
};

template <class T>
Storage StorageOf(const Ref<T>& /*field*/) {
  return {FieldType::kNode, &kNodeAccess<T>};
}
template <class T>
Storage StorageOf(const List<T>& /*field*/) {
  return {FieldType::kNodes, &kListAccess<T>};
}
template <class T>
requires(std::is_enum_v<T> && sizeof(T) == 1) Storage StorageOf(T /*field*/) {
  return {FieldType::kEnum};
}
Storage StorageOf(bool /*field*/) { return {FieldType::kBool}; }
Storage StorageOf(int64_t /*field*/) { return {FieldType::kInt}; }
Storage StorageOf(const std::vector<int64_t>& /*field*/) { return {FieldType::kInts}; }
Storage StorageOf(double /*field*/) { return {FieldType::kFloat}; }
Storage StorageOf(const std::string& /*field*/) { return {FieldType::kString}; }
Storage StorageOf(std::string_view /*field*/) { return {FieldType::kName}; }
Storage StorageOf(DataType /*field*/) { return {FieldType::kDataType}; }

/// Reads a field list, and hands each field of `node` to `Self::Visit` with its role.
template <class Self, class T>
struct ListReader {
  const T& node;
  Self& Field(const char* name, auto member) { return Read(name, FieldRole::kField, member); }
  Self& Binder(const char* name, auto member) { return Read(name, FieldRole::kBinder, member); }
  Self& Legacy(const char* name, auto member) { return Read(name, FieldRole::kLegacy, member); }
  Self& Derived(const char* name, auto member) { return Read(name, FieldRole::kDerived, member); }
  Self& Hint(const char* name, auto member) { return Read(name, FieldRole::kHint, member); }
  Self& Unknown() { return static_cast<Self&>(*this); }
  Self& Read(const char* name, FieldRole role, auto member) {
    static_cast<Self&>(*this).Visit(name, role, node.*member);
    return static_cast<Self&>(*this);
  }
};

template <class T>
struct Describer : ListReader<Describer<T>, T> {
  std::vector<FieldInfo>& fields;
  void Visit(const char* name, FieldRole role, const auto& field) {
    const auto offset =
        reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&this->node);
    const Storage storage = StorageOf(field);
    fields.push_back({name, role, storage.type, static_cast<size_t>(offset), storage.access});
  }
};

template <class T>
struct ChildVisitor : ListReader<ChildVisitor<T>, T> {
  FunctionRef<void(const Object&)> visit;
  void Visit(const char* /*name*/, FieldRole /*role*/, const auto& /*plain*/) {}
  template <class U>
  void Visit(const char* /*name*/, FieldRole role, const Ref<U>& child) {
    if (role < FieldRole::kDerived && child) visit(*child);
  }
  template <class U>
  void Visit(const char* name, FieldRole role, const List<U>& children) {
    for (const auto& child : children) Visit(name, role, child);
  }
};

template <class T>
struct ListClearer : ListReader<ListClearer<T>, T> {
  std::string_view wanted;
  void Visit(const char* /*name*/, FieldRole /*role*/, const auto& /*other*/) {}
  template <class U>
  void Visit(const char* name, FieldRole /*role*/, const List<U>& children) {
    if (name == wanted) Unfinished(children).clear();
  }
};

struct KindInfo {
  std::string_view name;
  std::string_view type_key;
  std::span<const FieldInfo> (*fields)();
  void (*destroy)(const Object*);
  void (*for_each_child)(const Object&, FunctionRef<void(const Object&)>);
  Ref<Object> (*build)(Kind, const Object* original, FunctionRef<void(Object&)> change);
  Ref<Object> (*finish_again)(Object&);
  void (*clear)(const Object&, std::string_view field);
};

template <class T>
struct Operations {
  static std::span<const FieldInfo> Fields() {
    static const auto* const kFields = [] {
      auto* fields = new std::vector<FieldInfo>;
      const T sample{};
      Describer<T> describer{{sample}, *fields};
      T::Fields(describer);
      return fields;
    }();
    return *kFields;
  }
  static void Destroy(const Object* node) { delete static_cast<const T*>(node); }
  static void ForEachChild(const Object& node, FunctionRef<void(const Object&)> visit) {
    ChildVisitor<T> visitor{{node.To<T>()}, visit};
    T::Fields(visitor);
  }
  static Ref<Object> Build(Kind kind, const Object* original, FunctionRef<void(Object&)> change) {
    T node = original != nullptr ? original->To<T>() : T{};
    change(node);
    return Finish(std::move(node), kind);
  }
  static void Clear(const Object& node, std::string_view field) {
    ListClearer<T> clearer{{node.To<T>()}, field};
    T::Fields(clearer);
  }
  static Ref<Object> FinishAgain(Object& node) {
    return Factory::Finish(node.kind(), static_cast<T*>(&node));
  }
};

#define TVMSCRIPT_KIND_INFO(name, node, key) \
  KindInfo{#name,                            \
           key,                              \
           Operations<node>::Fields,         \
           Operations<node>::Destroy,        \
           Operations<node>::ForEachChild,   \
           Operations<node>::Build,          \
           Operations<node>::FinishAgain,    \
           Operations<node>::Clear},
constexpr std::array kKinds{TVMSCRIPT_NODE_KINDS(TVMSCRIPT_KIND_INFO)};
#undef TVMSCRIPT_KIND_INFO

const KindInfo& InfoOf(Kind kind) { return kKinds[static_cast<size_t>(kind)]; }

}  // namespace

std::string_view TypeKey(Kind kind) { return InfoOf(kind).type_key; }
std::string_view KindName(Kind kind) { return InfoOf(kind).name; }
std::span<const FieldInfo> FieldsOf(Kind kind) { return InfoOf(kind).fields(); }

Ref<Object> Construct(Kind kind, FunctionRef<void(Object&)> fill) {
  return InfoOf(kind).build(kind, nullptr, fill);
}

Ref<Object> Update(Ref<Object> node, FunctionRef<void(Object&)> change) {
  const KindInfo& info = InfoOf(node->kind());
  if (!node->unique()) return info.build(node->kind(), node.get(), change);
  change(Unfinished(*node));
  return info.finish_again(Unfinished(*std::move(node).Detach()));
}

void ClearChildren(Object& node, const FieldInfo& field) {
  InfoOf(node.kind()).clear(node, field.name);
}

const FieldInfo* FindField(Kind kind, std::string_view name) {
  for (const FieldInfo& field : FieldsOf(kind)) {
    if (field.name == name) return &field;
  }
  return nullptr;
}

void Object::ReleaseMortal() const {
  // The only holder races with nobody, and so can skip the atomic write.
  if (unique() ||
      __atomic_sub_fetch(&const_cast<Object*>(this)->references_, 1, __ATOMIC_ACQ_REL) == 0) {
    InfoOf(kind_).destroy(this);
  }
}

void Factory::FailTooHigh() {
  Fail(codes::kLimitExceeded, "this is nested more than {} levels deep", limits::kTreeHeight);
}

void ForEachChild(const Object& node, FunctionRef<void(const Object&)> visit) {
  if (!node.Is<Var>()) InfoOf(node.kind()).for_each_child(node, visit);
}

Ref<Object> MapChildren(const Object& node, FunctionRef<Ref<Object>(const Object&)> map) {
  if (node.Is<Var>()) return &node;
  struct Change {
    const FieldInfo* field;
    size_t index;
    Ref<Object> child;
  };
  std::vector<Change> changes;
  for (const FieldInfo& field : FieldsOf(node.kind())) {
    const size_t count = field.essential() ? field.ChildCount(node) : 0;
    for (size_t i = 0; i < count; ++i) {
      const Object* child = field.Child(node, i);
      if (child == nullptr) continue;
      if (Ref<Object> mapped = map(*child); mapped.get() != child) {
        changes.push_back({&field, i, std::move(mapped)});
      }
    }
  }
  if (changes.empty()) return &node;
  return InfoOf(node.kind()).build(node.kind(), &node, [&](Object& copy) {
    for (Change& change : changes)
      change.field->SetChild(copy, change.index, std::move(change.child));
  });
}

}  // namespace tvmscript::ir
