#pragma once

#include <string>

#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/stmt.h"

/// Short ways to build IR without a script.
namespace tvmscript::ir::samples {

inline Ref<Expr> Number(int64_t value) { return IntImm::Get(kInt32, value); }

inline Ref<Var> Variable(std::string name, DataType dtype = kInt32) {
  return Make<Var>(PrimType::Get(dtype), std::move(name));
}

inline Ref<Expr> Operation(Kind kind, const Ref<Expr>& a, Ref<Expr> b) {
  return MakeKind<Binary>(kind, a->ty, a, std::move(b));
}

inline Ref<Expr> Sum(const Ref<Expr>& a, Ref<Expr> b) {
  return Operation(Kind::kAdd, a, std::move(b));
}

inline Ref<Var> Buffer(std::string name, Ref<Expr> extent) {
  BufferType type;
  type.dtype = PrimType::Get(kInt32);
  type.shape = {std::move(extent)};
  type.elem_offset = Number(0);
  return Make<Var>(Finish(std::move(type)), std::move(name));
}

inline Ref<Map> MapOf(std::initializer_list<std::pair<std::string_view, Ref<Object>>> entries) {
  Map map;
  for (const auto& [key, value] : entries) map.Set(key, value);
  return Finish(std::move(map));
}

inline Ref<Stmt> Loop(Ref<Var> var, Ref<Expr> extent, Ref<Stmt> body) {
  For loop;
  loop.loop_var = std::move(var);
  loop.min = Number(0);
  loop.extent = std::move(extent);
  loop.body = std::move(body);
  return Finish(std::move(loop));
}

inline Ref<PrimFunc> Kernel(List<Var> params, Ref<Stmt> body) {
  PrimFunc function;
  function.params = std::move(params);
  function.ret_type = TupleType::Void();
  function.body = std::move(body);
  return Finish(std::move(function));
}

/// `for <index> in range(<extent>): A[<index>] = <index> + 1`, where `A` has 128 elements.
inline Ref<PrimFunc> Fill(std::string index, int64_t extent) {
  const Ref<Var> buffer = Buffer("A", Number(128));
  const Ref<Var> i = Variable(std::move(index));
  return Kernel({buffer}, Loop(i, Number(extent),
                               Make<BufferStore>(buffer, Sum(i, Number(1)), List<Expr>{i})));
}

}  // namespace tvmscript::ir::samples
