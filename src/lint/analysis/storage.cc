#include "storage.h"

#include <unordered_set>

#include "control.h"
#include "tiles.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::lint {

using ir::Ref;
using ir::Var;

class Storages::Scanner {
 public:
  explicit Scanner(Storages& result) : result_(result) {}

  void Visit(const ir::Object& node) {
    if (node.Is<ir::IntImm>() || node.Is<ir::Type>()) return;
    if (const auto* var = node.As<Var>()) {
      if (!var->is_prim()) StorageOf(*var).escapes = true;
    } else if (const auto* load = node.As<ir::TensorLoad>()) {
      VisitAll(load->indices);
      Load(*load->source, load->span());
    } else if (const auto* statement = node.As<ir::Stmt>()) {
      if (!VisitDefinition(*statement)) VisitStatement(*statement);
    } else if (const auto* call = node.As<ir::Call>(); call != nullptr && TakesElements(*call)) {
      for (const Ref<ir::Expr>& argument : call->args) {
        if (const auto* element = argument.As<ir::TensorLoad>()) Visit(*element->source);
        Visit(*argument);
      }
    } else {
      VisitChildren(node, IsChoice(node));
    }
  }

 private:
  Storage& StorageOf(const Var& var) {
    const bool has_pointer = var.is_buffer() && var.buffer().data;
    Storage*& storage = result_.owners_[&var];
    if (storage != nullptr) return *storage;
    if (!has_pointer) return *(storage = &result_.storages_.emplace_back(Storage{&var}));
    Storage*& shared = result_.owners_[var.buffer().data.get()];
    if (shared != nullptr) shared->has_aliases = true;
    if (shared == nullptr) shared = &result_.storages_.emplace_back(Storage{&var});
    return *(storage = shared);
  }

  void Allocate(const Var& var) {
    Storage& storage = StorageOf(var);
    // A buffer at a given address holds what others have put there.
    storage.is_allocated = !var.is_buffer() || var.buffer().allocated_addr.empty();
    conditions_at_allocation_[&storage] = conditions_;
  }

  void Alias(const Var& buffer, const Var& source) {
    Storage& storage = StorageOf(source);
    storage.has_aliases = true;
    result_.owners_[&buffer] = &storage;
    if (buffer.buffer().data) result_.owners_[buffer.buffer().data.get()] = &storage;
  }

  void VisitAll(const auto& nodes) {
    for (const auto& node : nodes) Visit(*node);
  }

  void VisitChildren(const ir::Object& node, bool are_conditional) {
    conditions_ += are_conditional ? 1 : 0;
    ir::ForEachChild(node, [&](const ir::Object& child) { Visit(child); });
    conditions_ -= are_conditional ? 1 : 0;
  }

  void Load(const Var& buffer, Span span) {
    Storage& storage = StorageOf(buffer);
    if (storage.loads.empty() && storage.stores == 0)
      storage.is_loaded_first = !has_jumped_ && conditions_at_allocation_[&storage] == conditions_;
    storage.loads.push_back({&buffer, span});
  }

  void VisitStore(const ir::BufferStore& store) {
    Storage& storage = StorageOf(*store.buffer);
    Visit(*store.value);
    VisitAll(store.indices);
    ++storage.stores;
    bool is_update = false;
    if (!storage.loads.empty()) {
      ir::Walk(*store.value, [&](const ir::Object& node) {
        const auto* load = node.As<ir::TensorLoad>();
        is_update = is_update || (load != nullptr && load->source == store.buffer);
        return !is_update && !IsChoice(node);
      });
    }
    if (is_update) storage.updates.push_back(store.span());
  }

  void VisitTiles(const ir::TilePrimitiveCall& call) {
    for (const Ref<ir::Object>& operand : call.args) {
      if (operand && !operand->Is<ir::TensorRegion>()) Visit(*operand);
    }
    if (call.workspace) Visit(*call.workspace);
    if (call.config) Visit(*call.config);
    for (const auto& [region, name, use] : TilesOf(call)) {
      VisitAll(region.region);
      if (use == Tile::Use::kRead)
        Load(*region.source, region.span().empty() ? call.span() : region.span());
      if (use == Tile::Use::kWrite) ++StorageOf(*region.source).stores;
    }
  }

  /// Whether `extent` is the same in each round of every loop, and not known to be zero.
  [[nodiscard]] bool IsFixed(const ir::Expr& extent) const {
    if (const auto* constant = extent.As<ir::IntImm>()) return constant->value > 0;
    bool is_fixed = !extent.partial();
    ir::Walk(extent, [&](const ir::Object& node) {
      if (node.Is<ir::TensorLoad>() || defined_.contains(&node)) is_fixed = false;
      return is_fixed;
    });
    return is_fixed;
  }

  /// False for a statement that defines no buffer.
  bool VisitDefinition(const ir::Stmt& node) {
    if (const auto* allocation = node.As<ir::AllocBuffer>()) {
      VisitAll(allocation->buffer->buffer().shape);
      Allocate(*allocation->buffer);
    } else if (const auto* memory = node.As<ir::Allocate>()) {
      VisitAll(memory->extents);
      Allocate(*memory->buffer_var);
    } else if (const auto* declaration = node.As<ir::DeclBuffer>()) {
      VisitAll(declaration->buffer->buffer().shape);
      if (const auto& offset = declaration->buffer->buffer().elem_offset) Visit(*offset);
      const Var* source = dialect::OwnerOf(*declaration->data);
      if (source == nullptr) source = declaration->data.As<Var>();
      source != nullptr ? Alias(*declaration->buffer, *source) : Visit(*declaration->data);
    } else if (const auto* block = node.As<ir::SBlock>()) {
      for (const Ref<ir::IterVar>& axis : block->iter_vars) defined_.insert(axis->var.get());
      for (const Ref<Var>& buffer : block->alloc_buffers) Allocate(*buffer);
      for (const Ref<ir::MatchBufferRegion>& match : block->match_buffers) {
        VisitAll(match->source->region);
        Alias(*match->buffer, *match->source->source);
      }
      if (block->init) Visit(*block->init);
      Visit(*block->body);
    } else {
      return false;
    }
    return true;
  }

  void VisitStatement(const ir::Stmt& node) {
    if (const auto* store = node.As<ir::BufferStore>()) {
      VisitStore(*store);
    } else if (const auto* call = node.As<ir::TilePrimitiveCall>()) {
      VisitTiles(*call);
    } else if (const auto* unknown = node.As<ir::UnknownStmt>()) {
      ++conditions_;
      if (unknown->body) Visit(*unknown->body);
      --conditions_;
    } else if (const auto* loop = node.As<ir::For>()) {
      defined_.insert(loop->loop_var.get());
      // It may be empty until another round of an outer loop has stored.
      VisitChildren(node, !IsFixed(*loop->extent));
    } else if (const auto* realize = node.As<ir::SBlockRealize>()) {
      VisitChildren(node, !ir::IsConstant(*realize->predicate, 1));
    } else {
      if (const auto* binding = node.As<ir::Bind>()) defined_.insert(binding->var.get());
      // What follows a jump runs only if that is not taken.
      if (IsJump(node)) has_jumped_ = true;
      VisitChildren(node, IsChoice(node));
    }
  }

  Storages& result_;
  int conditions_ = 0;
  bool has_jumped_ = false;
  /// The scalars that the body defines.
  std::unordered_set<const ir::Object*> defined_;
  std::unordered_map<const Storage*, int> conditions_at_allocation_;
};

Storages::Storages(const ir::PrimFunc& function, const std::unordered_set<const Var*>& lent) {
  Scanner(*this).Visit(*function.body);
  for (const auto& [buffer, storage] : owners_) storage->escapes |= lent.contains(buffer);
}

const Storage* Storages::Of(const Var& buffer) const {
  const auto found = owners_.find(&buffer);
  return found != owners_.end() ? found->second : nullptr;
}

}  // namespace tvmscript::lint
