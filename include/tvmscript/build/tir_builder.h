#pragma once

#include <deque>
#include <string_view>
#include <unordered_map>

#include "tvmscript/base/list_index.h"
#include "tvmscript/build/attributes.h"
#include "tvmscript/build/tir_frames.h"
#include "tvmscript/dialect/version.h"

namespace tvmscript::build {

/// Builds one prim_func from a stream of statements and frames. Misuse throws `Error`, and leaves
/// the builder fit to go on.
class TirBuilder {
 public:
  TirBuilder(dialect::Version version, bool s_tir);

  /// Whether blocks are allowed and buffers have no layout: always, before 0.25.
  [[nodiscard]] bool s_tir() const { return s_tir_; }

  /// How often the macro being expanded was expanded before, which numbers its blocks.
  int macro_repeats = 0;
  /// The function gets no `global_symbol`, and may not be given one.
  bool is_private = false;

  void AddParam(ir::Ref<ir::Var> param);

  [[nodiscard]] bool HasParam(std::string_view name) const;
  /// Makes `buffer` the parameter that `handle` was.
  void MatchParam(const ir::Var& handle, ir::Ref<ir::Var> buffer);
  void SetAttribute(std::string_view key, ir::Ref<ir::Object> value);
  void SetResult(ir::Ref<ir::Type> type) { function_.ret_type = std::move(type); }

  void Emit(ir::Ref<ir::Stmt> statement, Span span);
  /// Returns the frame's depth, for `Close`. A frame that nobody closes ends with the one around
  /// it.
  size_t Open(Frame frame, Span span);
  [[nodiscard]] size_t depth() const { return levels_.size(); }
  /// Ends the frame at `depth`, and those inside it.
  void Close(size_t depth);

  /// The innermost block. `function` names what needs one.
  BlockFrame& Block(std::string_view function);
  /// Adds a buffer to the innermost block, or to the root block.
  void AllocateInBlock(ir::Ref<ir::Var> buffer);
  void MatchInBlock(ir::Ref<ir::MatchBufferRegion> match);
  /// The open loop over `var`, or null.
  [[nodiscard]] const ir::For* FindLoop(const ir::Expr& var) const;

  /// Records a variable that nothing defines so far.
  void NoteDeclared(ir::Ref<ir::Var> var) { declared_.push_back(std::move(var)); }
  /// If `declared` is such a variable, and of the same type, puts it in the place of `fresh`, which
  /// the last statement or the innermost loops define. Returns whether it did.
  bool Adopt(const ir::Var& declared, const ir::Var& fresh);

  /// `T.env_thread`. With a void dtype, the variable takes that of its first launch.
  ir::Ref<ir::Var> NewThread(std::string_view tag, ir::DataType dtype);
  AttrsFrame LaunchThread(const ir::Var& thread, ir::Ref<ir::Expr> extent);

  /// The function without its type. `name` is its symbol, unless it has one or is private.
  ir::PrimFunc Finish(std::string_view name);

 private:
  struct Level {
    Frame frame;
    Span span;
    size_t first_statement;
    size_t first_visible;
  };
  struct Thread {
    ir::Ref<ir::IterVar> axis;
    bool has_dtype;
  };

  BlockFrame* FindBlock();
  [[nodiscard]] const ir::Var* FindVisible(const ir::Var& storage) const;
  void HideFrom(size_t first_visible);
  /// Takes the statements from `first` on as one body.
  ir::Ref<ir::Stmt> TakeBody(size_t first);
  void CloseInnermost();
  ir::Ref<ir::Stmt> Complete(BlockFrame& frame, ir::Ref<ir::Stmt> body, Span span);
  template <class Owner>
  Owner& Enclosing(std::string_view complaint);
  ir::Ref<ir::Stmt> WithRootBlock(ir::Ref<ir::Stmt> body);

  dialect::Version version_;
  bool s_tir_;
  ir::PrimFunc function_;
  ListIndex<const ir::Var*> param_index_;
  Attributes attrs_;
  std::deque<Level> levels_;
  /// Of all open frames, one after another.
  ir::List<ir::Stmt> statements_;
  /// The buffers that a block's regions may name.
  ir::List<ir::Var> visible_;
  /// By storage, as are those that parameters were matched to, which no frame's end takes away.
  ListIndex<const ir::Var*> visible_index_;
  std::unordered_map<const ir::Var*, const ir::Var*> visible_matches_;
  ir::List<ir::Var> root_buffers_;
  std::vector<Thread> threads_;
  ir::List<ir::Var> declared_;
  ListIndex<const ir::Var*> declared_index_;
  /// From 0.26 on: handles that a buffer has replaced, each with that buffer.
  std::vector<std::pair<ir::Ref<ir::Var>, const ir::Var*>> matched_;
  bool has_blocks_ = false;
  /// The last block outside all frames, as written. If it is the whole body, it is the root, for
  /// which TVM infers nothing.
  ir::Ref<ir::SBlock> uninferred_;
};

}  // namespace tvmscript::build
