#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "tvmscript/ir/stmt.h"

namespace tvmscript::lint {

/// The memory behind a buffer and its aliases, and what one function does with it.
struct Storage {
  /// The buffer or, for 0.23's `T.allocate`, the pointer.
  const ir::Var* owner = nullptr;
  /// The function allocates it, so it starts without a value.
  bool is_allocated = false;
  /// Several buffers name it.
  bool has_aliases = false;
  /// Its address goes where we cannot follow, which may read and write it.
  bool escapes = false;
  uint32_t stores = 0;
  /// The stores that surely read its old contents, as `A[i] += 1` does.
  std::vector<Span> updates;
  /// An element, or an operand of a tile call.
  struct Load {
    const ir::Var* buffer;
    Span span;
  };
  /// In the order in which they run.
  std::vector<Load> loads;
  /// The first load comes before every store, and under no condition.
  bool is_loaded_first = false;
};

class Storages {
 public:
  /// `lent` are buffers whose addresses escape, although the IR does not show it.
  Storages(const ir::PrimFunc& function, const std::unordered_set<const ir::Var*>& lent);

  Storages(const Storages&) = delete;
  Storages& operator=(const Storages&) = delete;

  [[nodiscard]] const std::deque<Storage>& all() const { return storages_; }
  /// Null for a buffer that the function never mentions.
  [[nodiscard]] const Storage* Of(const ir::Var& buffer) const;

 private:
  class Scanner;

  std::deque<Storage> storages_;
  /// By buffer and by pointer.
  std::unordered_map<const ir::Var*, Storage*> owners_;
};

}  // namespace tvmscript::lint
