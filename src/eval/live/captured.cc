#include "captured.h"

#include <algorithm>
#include <typeinfo>

#include "bridge.h"
#include "tvmscript/build/naming.h"

namespace tvmscript::eval {

bool IsCaptured(const Interpreter& in, const ir::Object& node) {
  const Host* host = in.options.host;
  return host != nullptr && typeid(*host) == typeid(Bridge) &&
         static_cast<const Bridge*>(host)->IsCaptured(node);
}

Span PlaceFor(const Interpreter& in, const ir::Stmt& statement, Span span) {
  const auto is_captured = [&](const ir::Ref<ir::Stmt>& item) { return IsCaptured(in, *item); };
  const auto* sequence = statement.As<ir::SeqStmt>();
  const bool is_shared = sequence != nullptr ? std::ranges::any_of(sequence->seq, is_captured)
                                             : IsCaptured(in, statement);
  return is_shared ? Span() : in.Own(span);
}

void NameOwn(const Interpreter& in, const ir::Var& var, std::string_view name) {
  build::SetNameUnless(var, name, [&](const ir::Var& each) { return IsCaptured(in, each); });
}

}  // namespace tvmscript::eval
