#include "tvmscript/dialect/blocks.h"

#include "tvmscript/ir/walk.h"

namespace tvmscript::dialect {

bool NeedsRootBlock(const ir::Stmt& body, bool allocates) {
  if (allocates) return true;
  if (const auto* realize = body.As<ir::SBlockRealize>()) return !realize->block->iter_vars.empty();
  bool has_block = false;
  ir::Walk(body, [&](const ir::Object& node) {
    has_block = has_block || node.Is<ir::SBlockRealize>();
    return !has_block && node.Is<ir::Stmt>();
  });
  return has_block;
}

const ir::IterVar* LaunchedThread(const ir::AttrStmt& attr) {
  return attr.attr_key == "thread_extent" || attr.attr_key == "virtual_thread"
             ? attr.node.As<ir::IterVar>()
             : nullptr;
}

}  // namespace tvmscript::dialect
