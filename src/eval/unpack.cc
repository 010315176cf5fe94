#include <algorithm>

#include "python/python.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

/// One value for each target; a starred one gets a list.
std::vector<Value> PartsFor(Interpreter& in, std::span<const Node> targets, const Value& value) {
  std::vector<Value> items = Iterate(in, value);
  const auto star = std::ranges::find(targets, Kind::kStarred, &Node::kind);
  if (star == targets.end() ? items.size() != targets.size() : items.size() + 1 < targets.size()) {
    Fail(codes::kTypeMismatch, "there {} {} to unpack into {} names",
         items.size() == 1 ? "is" : "are",
         items.size() == 1 ? "1 value" : std::to_string(items.size()) + " values", targets.size());
  }
  if (star == targets.end()) return items;
  const auto first = items.begin() + (star - targets.begin());
  const auto last = items.end() - (targets.end() - star - 1);
  Value rest = Value::List({first, last});
  items.insert(items.erase(first, last), std::move(rest));
  return items;
}

}  // namespace

void Unpack(Interpreter& in, const Node& target, Value value,
            FunctionRef<void(const Node&, Value)> bind) {
  if (target.kind == Kind::kStarred) return Unpack(in, target[0], std::move(value), bind);
  if (target.kind != Kind::kTuple && target.kind != Kind::kList)
    return bind(target, std::move(value));
  if (const auto* meta = value.As<MetaVar>(); meta != nullptr && meta->value.is_unknown())
    value = meta->value;
  std::vector<Value> parts;
  try {
    if (!value.is_unknown()) parts = PartsFor(in, target.children(), value);
  } catch (const Error& error) {
    value = in.Report(error, target.span);
  }
  if (value.is_unknown()) value = Value::Unknown(value.origin());
  for (size_t i = 0; i < target.count; ++i)
    Unpack(in, target[i], value.is_unknown() ? value : std::move(parts[i]), bind);
}

}  // namespace tvmscript::eval
