#pragma once

#include <span>
#include <vector>

#include "../subject.h"
#include "space.h"

namespace tvmscript::lint {

/// The indices that something covers along one axis, both ends included.
struct Reach {
  Form first;
  Form last;
};

/// A part of a buffer.
struct Part {
  const ir::Var* buffer = nullptr;
  std::vector<Reach> axes;
  /// Empty if it was inferred, or is written in another file.
  Span span;
};

/// A block around an access, with the regions that its script declares.
struct OpenBlock {
  const ir::SBlock* block = nullptr;
  std::vector<Part> reads;
  std::vector<Part> writes;
};

struct Access {
  enum class Kind : uint8_t {
    kRead,
    kWrite,
    kRegion,  ///< Of `T.reads`, `T.writes` or `T.match_buffer`, which touch nothing themselves.
  };

  Kind kind;
  Part part;
  /// The innermost place around it that is in the file.
  Span place;
  /// Those of the blocks around it that lie inside the buffer's definition, the outermost first.
  std::span<const OpenBlock> blocks;
};

/// Calls `visit` with each access to a buffer, and with the space in which it runs.
void ForEachAccess(const Kernel& kernel, const eval::Facts& facts,
                   FunctionRef<void(const Access&, Space&)> visit);

}  // namespace tvmscript::lint
