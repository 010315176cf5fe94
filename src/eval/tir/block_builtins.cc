// Blocks, their axes and their regions.

#include <array>

#include "../convert.h"
#include "buffers.h"
#include "frames.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/wording.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::eval {
namespace {

using dialect::Since;
using dialect::Until;
using dialect::Version;
using ir::Expr;
using ir::Ref;
using IterType = ir::IterVar::IterType;

Value Block(Call& call) {
  build::BlockFrame frame;
  if (!call[0].is_unknown() && !call[0].is_text())
    Fail(codes::kTypeMismatch, "a block's name must be a string, not {}", call[0].Describe());
  if (call[0].is_text()) frame.block.name_hint = call[0].text();
  if (const int repeats = call.tir().macro_repeats; repeats > 0 && !frame.block.name_hint.empty()) {
    frame.block.name_hint += "_" + std::to_string(repeats);
  }
  frame.realized = call[1].integer() == 0;
  return Framed(call, std::move(frame));
}

Value Init(Call& call) {
  call.tir().Block("T.init");
  return Framed(call, build::InitFrame());
}

Value Where(Call& call) {
  build::BlockFrame& block = call.tir().Block("T.where");
  if (block.predicate) Fail(codes::kInvalidStatement, "the block already has a `T.where`");
  Ref<Expr> predicate = call.Expr(0);
  const bool is_literal = ir::IsConstant(*predicate, 0) || ir::IsConstant(*predicate, 1);
  if (is_literal) predicate = arith::CastTo(ir::kBool, std::move(predicate));
  if (!predicate->dtype().Agrees(ir::kBool))
    Fail(codes::kTypeMismatch, "`T.where` takes a bool, not {}", arith::DescribeType(*predicate));
  block.predicate = std::move(predicate);
  return Value::None();
}

template <ir::List<ir::TensorRegion> ir::SBlock::*kRegions, bool build::BlockFrame::*kGiven>
Value Regions(Call& call) {
  build::BlockFrame& block = call.tir().Block(call.builtin.name);
  if (std::exchange(block.*kGiven, true))
    Fail(codes::kInvalidStatement, "the block already has a `{}`", call.builtin.name);
  const std::vector<Value>& arguments = call.Rest(0);
  const std::span<const Value> items = arguments.size() == 1 ? ItemsOf(arguments[0]) : arguments;
  ir::List<ir::TensorRegion>& regions = block.block.*kRegions;
  regions.reserve(items.size());
  for (const Value& item : items) {
    if (!item.is_unknown()) regions.push_back(ToRegion(call.in, item));
  }
  return regions.size() == items.size() ? Value::None() : call.in.UnknownOf(items);
}

/// Dictionaries merge key by key. Any other value must stay as it is.
void Merge(ir::Map& into, const ir::Map& from) {
  if (into.size() == 0) {
    into.keys = from.keys;
    into.values = from.values;
    return;
  }
  for (size_t i = 0; i < from.size(); ++i) {
    const std::string& key = from.keys[i]->value;
    const Ref<ir::Object>& value = from.values[i];
    const Ref<ir::Object>* known = into.Find(key);
    if (known == nullptr) {
      into.Set(key, value);
    } else if (known->As<ir::Map>() != nullptr && value.As<ir::Map>() != nullptr) {
      ir::Map merged = *known->As<ir::Map>();
      Merge(merged, value->To<ir::Map>());
      into.Set(key, ir::Finish(std::move(merged)));
    } else if (*known != value && !(*known && value && ir::StructuralEqual(**known, *value))) {
      Fail(codes::kInvalidStatement, "the block already has another value for `{}`", key);
    }
  }
}

Value Annotate(Call& call) {
  Merge(call.tir().Block(call.builtin.name).annotations, *call[0].As<ir::Map>());
  return Value::None();
}

/// From a range, an extent or `(begin, end)`.
Ref<ir::Range> DomainOf(Interpreter& in, const Value& domain) {
  if (const auto* range = domain.As<ir::Range>()) return range;
  const std::span<const Value> bounds = ItemsOf(domain);
  if (domain.As<Sequence>() == nullptr) {
    Ref<Expr> extent = ToExpr(in, domain);
    return ir::Make<ir::Range>(ir::IntImm::Get(extent->dtype(), 0), extent);
  }
  if (bounds.size() != 2)
    Fail(codes::kTypeMismatch, "an axis's domain is an extent or `(begin, end)`");
  const Ref<Expr> begin = ToExpr(in, bounds[0]);
  const Ref<Expr> end = ToExpr(in, bounds[1]);
  Ref<Expr> extent = ExtentOf(in, *begin, *end);
  if (!extent->Is<ir::IntImm>() && !in.is_dump) extent = arith::Sub(end, begin);
  return ir::Make<ir::Range>(begin, std::move(extent));
}

Value AddAxis(build::BlockFrame& block, Ref<ir::IterVar> axis, Ref<Expr> value) {
  block.iter_values.push_back(std::move(value));
  return block.block.iter_vars.emplace_back(std::move(axis))->var;
}

template <IterType kType>
Value Axis(Call& call) {
  build::BlockFrame& block = call.tir().Block(call.builtin.name);
  return AddAxis(block, build::Axis(kType, DomainOf(call.in, call[0]), call[2].dtype()),
                 call.Expr(1));
}

Value Remap(Call& call) {
  build::BlockFrame& block = call.tir().Block("T.axis.remap");
  const std::string_view kinds = call[0].text();
  const std::span<const Value> values = ItemsOf(call[1]);
  if (kinds.size() != values.size())
    Fail(codes::kInvalidCall, "`T.axis.remap` gets {} kinds for {} loops", kinds.size(),
         values.size());
  std::vector<Value> vars;
  vars.reserve(kinds.size());
  for (size_t i = 0; i < kinds.size(); ++i) {
    if (kinds[i] != 'S' && kinds[i] != 'R')
      Fail(codes::kInvalidCall, "an axis's kind is `S` or `R`");
    const auto* value = values[i].As<ir::Var>();
    const ir::For* loop = value != nullptr ? call.tir().FindLoop(*value) : nullptr;
    if (loop == nullptr && !values[i].is_unknown())
      Fail(codes::kInvalidCall, "`T.axis.remap` takes the variables of enclosing loops");
    if (loop == nullptr) {
      vars.push_back(values[i]);
      continue;
    }
    vars.push_back(
        AddAxis(block,
                ir::Make<ir::IterVar>(ir::Make<ir::Range>(loop->min, loop->extent),
                                      ir::Make<ir::Var>(value->ty),
                                      kinds[i] == 'S' ? IterType::kDataPar : IterType::kCommReduce),
                value));
  }
  return vars.size() == 1 ? std::move(vars[0]) : Value::List(std::move(vars));
}

constexpr std::string_view kAxis = "dom: any, binding: expr, dtype: dtype = 'int32'";

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"T.block", "name: any = '', no_realize: bool = False", Block, Until(Version::k23)},
    {"T.sblock", "name: any = '', no_realize: bool = False", Block, {Version::k24, Version::k24}},
    // TVM ignores `exec_scope`.
    {"T.sblock", "name: any = '', no_realize: bool = False, exec_scope: str = ''", Block,
     Since(Version::k25)},
    {"T.block_attr", "attrs: dict", Annotate, Until(Version::k23)},
    {"T.sblock_attr", "attrs: dict", Annotate, Since(Version::k24)},
    {"T.init", "", Init},
    {"T.where", "predicate: expr", Where},
    {"T.reads", "*buffer_slices: any", Regions<&ir::SBlock::reads, &build::BlockFrame::has_reads>},
    {"T.writes", "*buffer_slices: any",
     Regions<&ir::SBlock::writes, &build::BlockFrame::has_writes>},
    {"T.axis.spatial", kAxis, Axis<IterType::kDataPar>},
    {"T.axis.S", kAxis, Axis<IterType::kDataPar>},
    {"T.axis.reduce", kAxis, Axis<IterType::kCommReduce>},
    {"T.axis.R", kAxis, Axis<IterType::kCommReduce>},
    {"T.axis.scan", kAxis, Axis<IterType::kOrdered>},
    {"T.axis.opaque", kAxis, Axis<IterType::kOpaque>},
    {"T.axis.remap", "kinds: str, bindings, dtype: dtype = 'int32'", Remap},
});

}  // namespace

std::span<const BuiltinRow> TirBlockBuiltins() { return kRows; }

}  // namespace tvmscript::eval
