#pragma once

#include <array>
#include <string>

#include "tvmscript/ir/expr.h"
#include "tvmscript/ir/value.h"

/// TIR's statements and functions. Annotations are null where there are none.
namespace tvmscript::ir {

struct Stmt : Object {
  static constexpr KindRange kKinds{Kind::kBind, Kind::kUnknownStmt};
  /// Statements without a body, whose effect lasts until the end of the sequence that holds them.
  static constexpr KindRange kFlat{Kind::kBind, Kind::kAllocateConst};
};

/// An axis of a block, or a thread index.
struct IterVar : Object {
  static constexpr KindRange kKinds{Kind::kIterVar};
  enum class IterType : uint8_t {
    kDataPar,
    kThreadIndex,
    kCommReduce,
    kOrdered,
    kOpaque,
    kUnrolled,
    kVectorized,
    kParallelized,
    kTensorized,
  };
  /// As `T.iter_var` spells them.
  static constexpr std::array<std::string_view, 9> kTypeNames{
      "DataPar",  "ThreadIndex", "CommReduce",   "Ordered",   "DimInfo",
      "Unrolled", "Vectorized",  "Parallelized", "Tensorized"};

  Ref<Range> dom;  ///< May be null.
  Ref<Var> var;
  IterType iter_type = IterType::kDataPar;
  std::string thread_tag;
  static void Fields(auto& list) {
    list.Field("dom", &IterVar::dom)
        .Binder("var", &IterVar::var)
        .Field("iter_type", &IterVar::iter_type)
        .Field("thread_tag", &IterVar::thread_tag);
  }
};

/// `source[0:4, i]`
struct TensorRegion : Object {
  static constexpr KindRange kKinds{Kind::kTensorRegion};
  Ref<Var> source;
  List<Range> region;
  static void Fields(auto& list) {
    list.Field("source", &TensorRegion::source).Field("region", &TensorRegion::region);
  }
};

/// `buffer = T.match_buffer(source, ...)` in a block.
struct MatchBufferRegion : Object {
  static constexpr KindRange kKinds{Kind::kMatchBufferRegion};
  Ref<Var> buffer;
  Ref<TensorRegion> source;
  static void Fields(auto& list) {
    list.Binder("buffer", &MatchBufferRegion::buffer).Field("source", &MatchBufferRegion::source);
  }
};

/// `T.comm_reducer(lambda x, y: x + y, [0])`
struct CommReducer : Object {
  static constexpr KindRange kKinds{Kind::kCommReducer};
  List<Var> lhs;
  List<Var> rhs;
  List<Expr> result;
  List<Expr> identity_element;
  static void Fields(auto& list) {
    list.Binder("lhs", &CommReducer::lhs)
        .Binder("rhs", &CommReducer::rhs)
        .Field("result", &CommReducer::result)
        .Field("identity_element", &CommReducer::identity_element);
  }
};

/// `T.index_map(lambda i: (i // 4, i % 4))`
struct IndexMap : Object {
  static constexpr KindRange kKinds{Kind::kIndexMap};
  List<Var> initial_indices;
  List<Expr> final_indices;
  Ref<IndexMap> inverse_index_map;  ///< May be null.
  static void Fields(auto& list) {
    list.Binder("initial_indices", &IndexMap::initial_indices)
        .Field("final_indices", &IndexMap::final_indices)
        .Field("inverse_index_map", &IndexMap::inverse_index_map);
  }
};

/// `var: T.let[T.int32] = value`
struct Bind : Stmt {
  static constexpr KindRange kKinds{Kind::kBind};
  Ref<Var> var;
  Ref<Expr> value;
  static void Fields(auto& list) { list.Binder("var", &Bind::var).Field("value", &Bind::value); }
};

/// `buffer = T.alloc_buffer(...)`, from 0.24 on.
struct AllocBuffer : Stmt {
  static constexpr KindRange kKinds{Kind::kAllocBuffer};
  Ref<Var> buffer;
  Ref<Map> annotations;
  static void Fields(auto& list) {
    list.Binder("buffer", &AllocBuffer::buffer).Field("annotations", &AllocBuffer::annotations);
  }
};

/// `buffer = T.decl_buffer(..., data=data)`
struct DeclBuffer : Stmt {
  static constexpr KindRange kKinds{Kind::kDeclBuffer};
  Ref<Var> buffer;
  Ref<Expr> data;
  static void Fields(auto& list) {
    list.Field("data", &DeclBuffer::data).Binder("buffer", &DeclBuffer::buffer);
  }
};

/// `assert condition, ("ValueError", ["one ", "message"])`
struct AssertStmt : Stmt {
  static constexpr KindRange kKinds{Kind::kAssertStmt};
  Ref<Expr> condition;
  Ref<Expr> error_kind;
  List<Expr> message_parts;
  static void Fields(auto& list) {
    list.Field("condition", &AssertStmt::condition)
        .Field("error_kind", &AssertStmt::error_kind)
        .Field("message_parts", &AssertStmt::message_parts);
  }
};

/// `buffer_var = T.allocate([4], "float32", "global")`, in 0.23.
struct Allocate : Stmt {
  static constexpr KindRange kKinds{Kind::kAllocate};
  Ref<Var> buffer_var;
  Ref<PrimType> dtype;
  List<Expr> extents;
  Ref<Expr> condition;
  Ref<Map> annotations;
  static void Fields(auto& list) {
    list.Binder("buffer_var", &Allocate::buffer_var)
        .Field("dtype", &Allocate::dtype)
        .Field("extents", &Allocate::extents)
        .Field("condition", &Allocate::condition)
        .Field("annotations", &Allocate::annotations);
  }
};

/// `buffer_var = T.allocate_const([1, 2], "int32", [2])`, in 0.23.
struct AllocateConst : Stmt {
  static constexpr KindRange kKinds{Kind::kAllocateConst};
  Ref<Var> buffer_var;
  Ref<Tensor> data;
  List<Expr> extents;
  Ref<Map> annotations;
  static void Fields(auto& list) {
    list.Binder("buffer_var", &AllocateConst::buffer_var)
        .Field("data", &AllocateConst::data)
        .Field("extents", &AllocateConst::extents)
        .Field("annotations", &AllocateConst::annotations);
  }
};

/// `with T.LetStmt(1) as x:`, in 0.23: `body` starts with a flat statement whose effect ends with
/// it. A scope is never the last statement of a sequence, where it would say nothing.
struct Scope : Stmt {
  static constexpr KindRange kKinds{Kind::kScope};
  Ref<Stmt> body;
  static void Fields(auto& list) { list.Field("body", &Scope::body); }
};

/// `with T.realize(region, "global"):`, in 0.23.
struct BufferRealize : Stmt {
  static constexpr KindRange kKinds{Kind::kBufferRealize};
  Ref<TensorRegion> region;
  std::string storage_scope;
  Ref<Expr> condition;
  Ref<Stmt> body;
  static void Fields(auto& list) {
    list.Binder("region", &BufferRealize::region)
        .Field("storage_scope", &BufferRealize::storage_scope)
        .Field("condition", &BufferRealize::condition)
        .Field("body", &BufferRealize::body);
  }
};

/// `with T.attr(node, attr_key, value):`. For `T.launch_thread`, `node` is the thread's `IterVar`.
struct AttrStmt : Stmt {
  static constexpr KindRange kKinds{Kind::kAttrStmt};
  Ref<Object> node;
  std::string attr_key;
  Ref<Expr> value;
  Ref<Stmt> body;
  static void Fields(auto& list) {
    list.Binder("node", &AttrStmt::node)
        .Field("attr_key", &AttrStmt::attr_key)
        .Field("value", &AttrStmt::value)
        .Field("body", &AttrStmt::body);
  }
};

/// `buffer[indices] = value`
struct BufferStore : Stmt {
  static constexpr KindRange kKinds{Kind::kBufferStore};
  Ref<Var> buffer;
  Ref<Expr> value;
  List<Expr> indices;
  /// Until 0.26: the lanes that are written, or null for all.
  Ref<Expr> predicate;
  static void Fields(auto& list) {
    list.Field("buffer", &BufferStore::buffer)
        .Field("value", &BufferStore::value)
        .Field("indices", &BufferStore::indices)
        .Legacy("predicate", &BufferStore::predicate);
  }
};

/// `T.evaluate(value)`
struct Evaluate : Stmt {
  static constexpr KindRange kKinds{Kind::kEvaluate};
  Ref<Expr> value;
  static void Fields(auto& list) { list.Field("value", &Evaluate::value); }
};

/// `return value`
struct Return : Stmt {
  static constexpr KindRange kKinds{Kind::kReturn};
  Ref<Expr> value;
  static void Fields(auto& list) { list.Field("value", &Return::value); }
};

/// Two or more statements, none of them a sequence.
struct SeqStmt : Stmt {
  static constexpr KindRange kKinds{Kind::kSeqStmt};
  List<Stmt> seq;
  static void Fields(auto& list) { list.Field("seq", &SeqStmt::seq); }
};

/// `if condition: ... else: ...`
struct IfThenElse : Stmt {
  static constexpr KindRange kKinds{Kind::kIfThenElse};
  Ref<Expr> condition;
  Ref<Stmt> then_case;
  Ref<Stmt> else_case;  ///< May be null.
  static void Fields(auto& list) {
    list.Field("condition", &IfThenElse::condition)
        .Field("then_case", &IfThenElse::then_case)
        .Field("else_case", &IfThenElse::else_case);
  }
};

/// `for loop_var in T.serial(min, min + extent):`
struct For : Stmt {
  static constexpr KindRange kKinds{Kind::kFor};
  enum class LoopKind : uint8_t { kSerial, kParallel, kVectorized, kUnrolled, kThreadBinding };
  Ref<Var> loop_var;
  Ref<Expr> min;
  Ref<Expr> extent;
  LoopKind loop_kind = LoopKind::kSerial;
  Ref<Stmt> body;
  Ref<IterVar> thread_binding;  ///< Null for the other kinds.
  Ref<Map> annotations;
  Ref<Expr> step;  ///< Null for one.
  static void Fields(auto& list) {
    list.Binder("loop_var", &For::loop_var)
        .Field("min", &For::min)
        .Field("extent", &For::extent)
        .Field("kind", &For::loop_kind)
        .Field("body", &For::body)
        .Field("thread_binding", &For::thread_binding)
        .Field("annotations", &For::annotations)
        .Field("step", &For::step);
  }
};

/// `while condition:`
struct While : Stmt {
  static constexpr KindRange kKinds{Kind::kWhile};
  Ref<Expr> condition;
  Ref<Stmt> body;
  static void Fields(auto& list) {
    list.Field("condition", &While::condition).Field("body", &While::body);
  }
};

/// `with T.sblock(name_hint):`, without the values of its axes.
struct SBlock : Stmt {
  static constexpr KindRange kKinds{Kind::kSBlock};
  List<IterVar> iter_vars;
  List<TensorRegion> reads;
  List<TensorRegion> writes;
  std::string name_hint;
  List<Var> alloc_buffers;
  List<MatchBufferRegion> match_buffers;
  Ref<Map> annotations;
  Ref<Stmt> init;  ///< May be null.
  Ref<Stmt> body;
  static void Fields(auto& list) {
    list.Binder("iter_vars", &SBlock::iter_vars)
        .Binder("alloc_buffers", &SBlock::alloc_buffers)
        .Field("match_buffers", &SBlock::match_buffers)
        .Field("reads", &SBlock::reads)
        .Field("writes", &SBlock::writes)
        .Hint("name_hint", &SBlock::name_hint)
        .Field("annotations", &SBlock::annotations)
        .Field("init", &SBlock::init)
        .Field("body", &SBlock::body);
  }
};

/// A block with the values of its axes, and its `T.where`.
struct SBlockRealize : Stmt {
  static constexpr KindRange kKinds{Kind::kSBlockRealize};
  List<Expr> iter_values;
  Ref<Expr> predicate;
  Ref<SBlock> block;
  static void Fields(auto& list) {
    list.Field("iter_values", &SBlockRealize::iter_values)
        .Field("predicate", &SBlockRealize::predicate)
        .Field("block", &SBlockRealize::block);
  }
};

/// Statements that the script does not tell, such as those of a helper that cannot be followed.
struct UnknownStmt : Stmt {
  static constexpr KindRange kKinds{Kind::kUnknownStmt};
  /// What stands in a frame that is not known, and may run once, often or never. May be null.
  Ref<Stmt> body;
  static void Fields(auto& list) { list.Derived("body", &UnknownStmt::body).Unknown(); }
};

/// `@T.prim_func`. A buffer parameter is the buffer's own variable in every version.
struct PrimFunc : BaseFunc {
  static constexpr KindRange kKinds{Kind::kPrimFunc};
  List<Var> params;
  Ref<Type> ret_type;
  Ref<Stmt> body;
  static void Fields(auto& list) {
    list.Binder("params", &PrimFunc::params)
        .Field("ret_type", &PrimFunc::ret_type)
        .Field("attrs", &PrimFunc::attrs)
        .Field("body", &PrimFunc::body)
        .Derived("ty", &PrimFunc::ty);
  }
};

}  // namespace tvmscript::ir
