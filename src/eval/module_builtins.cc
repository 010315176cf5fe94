// The members of `I` that speak to the module being built, and those that `T` shares.

#include <algorithm>
#include <array>

#include "builtin.h"
#include "convert.h"
#include "definition.h"
#include "kernel_pool.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

ModuleMembers& CurrentModule(const Call& call) {
  if (call.in.context.module == nullptr)
    Fail(codes::kInvalidCall, "`{}` can only be used in a module", call.builtin.name);
  if (call.in.context.module->is_stand_in()) throw KernelPool::Unfit();
  return *call.in.context.module;
}

Value SetAttrs(Call& call) {
  ir::Map& attrs = CurrentModule(call).attrs;
  if (attrs.size() != 0 && call[1].integer() == 0)
    Fail(codes::kInvalidCall, "the module already has its attributes");
  attrs = *call[0].As<ir::Map>();
  return Value::None();
}

Value SetAttr(Call& call) {
  ir::Map& attrs = CurrentModule(call).attrs;
  if (attrs.Find(call[0].text()) != nullptr && call[2].integer() == 0) {
    Fail(codes::kInvalidCall, "the module already has the attribute `{}`", call[0].text());
  }
  attrs.Set(call[0].text(), call[1].As<ir::Object>());
  return Value::None();
}

Value GetAttr(Call& call) {
  const ir::Ref<ir::Object>* value = CurrentModule(call).attrs.Find(call[0].text());
  return Unbox(call.in, value != nullptr ? value->get() : nullptr);
}

Value SetGlobalInfos(Call& call) {
  const ir::Map& infos = *call[0].As<ir::Map>();
  if (!std::ranges::all_of(infos.values, [](const auto& value) {
        return value && value->template Is<ir::Array>();
      })) {
    Fail(codes::kTypeMismatch, "each of a module's global infos must be a list");
  }
  CurrentModule(call).global_infos = infos;
  return Value::None();
}

constexpr std::string_view kByExtent = "min_value: expr, extent: expr, span = None";
Value RangeByExtent(Call& call) { return ir::Make<ir::Range>(call.Expr(0), call.Expr(1)); }

Value MakeRange(Call& call) {
  ir::Ref<ir::Expr> begin = call.Expr(0);
  ir::Ref<ir::Expr> end = call.Expr(1);
  if (!end) end = std::exchange(begin, ir::IntImm::Get(begin->dtype(), 0));
  ir::Ref<ir::Expr> extent =
      ir::IsConstant(*begin, 0) ? std::move(end) : arith::Sub(std::move(end), begin);
  return ir::Make<ir::Range>(std::move(begin), std::move(extent));
}

Value MakeMetaVar(Call& call) { return Value::New<MetaVar>(std::move(call[0])); }

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"I.module_attrs", "attrs: dict, allow_overwrite: bool = False", SetAttrs},
    {"I.module_set_attr", "attr_key: str, attr_value: data, allow_overwrite: bool = False",
     SetAttr},
    {"I.module_get_attr", "attr_key: str", GetAttr},
    {"I.module_global_infos", "global_infos: dict", SetGlobalInfos},
    {"I.Range", "begin: expr, end: expr = None, span = None", MakeRange},
    {"T.Range", "begin: expr, end: expr", MakeRange},
    {"I.Range.from_min_extent", kByExtent, RangeByExtent},
    {"T.Range.from_min_extent", kByExtent, RangeByExtent},
    {"I.meta_var", "value: any", MakeMetaVar, Since(dialect::Version::k26)},
    {"T.meta_var", "value: any", MakeMetaVar},
});

}  // namespace

std::span<const BuiltinRow> ModuleBuiltins() { return kRows; }

}  // namespace tvmscript::eval
