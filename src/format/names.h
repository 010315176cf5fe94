#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tvmscript/base/function_ref.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::format {

/// Tells TVM's decorators from others of the same name, by the statements read so far.
class Names {
 public:
  explicit Names(const syntax::Tree& tree);

  /// Notes what `statement` binds, but not what its blocks do.
  void Read(const syntax::Node& statement);
  /// Runs `visit`, and then forgets what it has read in the body of a function or class.
  void Inside(const syntax::Node& statement, FunctionRef<void()> visit);

  [[nodiscard]] bool MakesScript(const syntax::Node& statement) const;

 private:
  enum class Origin : uint8_t { kUnknown, kTvm, kOther };
  struct Meaning {
    Origin origin = Origin::kUnknown;
    std::string_view last_name;
  };
  /// The innermost meaning of a name is its last.
  using Bindings = std::unordered_map<std::string_view, std::vector<Meaning>>;

  void ReadScope(std::span<const syntax::Node> nodes);
  void ReadFrom(const syntax::Node& module, const syntax::Node& alias);
  void Bind(std::string_view name, Meaning meaning);
  [[nodiscard]] static const Meaning* Find(const Bindings& bindings, std::string_view name);
  [[nodiscard]] Meaning Resolve(const syntax::Node& node) const;
  [[nodiscard]] Origin OriginOf(const syntax::Node& path) const;
  [[nodiscard]] std::string_view Text(const syntax::Node& name) const;

  const syntax::Tree& tree_;
  Bindings bindings_;
  /// The names in `bindings_`, in the order in which they were bound.
  std::vector<std::string_view> bound_;
  /// The module's at its end, which a function sees if it is called late enough.
  Bindings final_bindings_;
  bool is_in_function_ = false;
};

}  // namespace tvmscript::format
