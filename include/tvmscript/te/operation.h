#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tvmscript/base/function_ref.h"
#include "tvmscript/ir/stmt.h"

/// Tensor expressions: tensors, and the operations that define them. Misuse throws an `Error` that
/// names the argument. What recurses over expressions finds its own stack.
namespace tvmscript::te {

using ir::Expr;
using ir::IterVar;
using ir::List;
using ir::Ref;

class Tensor;
struct Record;

/// A fold of `source` over `axis`. It has as many results as sources.
struct Reduction {
  Ref<ir::CommReducer> combiner;
  List<Expr> source;
  List<IterVar> axis;
  Ref<Expr> where;  ///< Null to take every point.
  List<Expr> init;  ///< Empty to start from the combiner's identity.
};

/// A handle on an immutable operation. Equality is identity.
class Operation {
 public:
  enum class Kind : uint8_t { kPlaceholder, kCompute, kScan };

  /// The operation whose `node()` this is; nothing for any other node.
  static std::optional<Operation> Of(const ir::Object& node);

  /// TVM's name for its type, such as `te.ComputeOp`.
  [[nodiscard]] std::string_view type_key() const;
  [[nodiscard]] Kind kind() const;
  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] size_t num_outputs() const;
  [[nodiscard]] Tensor output(int64_t index) const;
  [[nodiscard]] std::vector<Tensor> outputs() const;
  /// What it reads, each once. For a scan: the first rows and the updates.
  [[nodiscard]] std::vector<Tensor> input_tensors() const;
  /// One for each dimension of a compute; a scan's time axis; none for a placeholder.
  [[nodiscard]] List<IterVar> axis() const;
  [[nodiscard]] List<IterVar> reduce_axis() const;
  /// The element of each output of a compute, or what it reduces.
  [[nodiscard]] List<Expr> body() const;
  [[nodiscard]] std::optional<Reduction> reduction() const;
  /// The annotations of a compute's blocks, or null.
  [[nodiscard]] const ir::Map* attrs() const;

  /// These three are empty unless it is a scan.
  [[nodiscard]] std::vector<Tensor> init() const;
  [[nodiscard]] std::vector<Tensor> update() const;
  [[nodiscard]] std::vector<Tensor> state_placeholder() const;

  /// What stands for it among nodes: a leaf that equals only itself.
  [[nodiscard]] const ir::Object* node() const { return node_.get(); }
  friend bool operator==(const Operation&, const Operation&) = default;

 private:
  friend class Tensor;
  Operation(Ref<ir::Object> node, const Record& record)
      : node_(std::move(node)), record_(&record) {}

  Ref<ir::Object> node_;
  const Record* record_;
};

/// One output of an operation.
class Tensor {
 public:
  /// The tensor that a load from `source` reads; nothing for any other variable.
  static std::optional<Tensor> Of(const ir::Var& source);

  [[nodiscard]] static std::string_view type_key() { return "te.Tensor"; }
  [[nodiscard]] Operation op() const;
  [[nodiscard]] size_t value_index() const;
  /// The operation's name, followed by `.v0`, `.v1` if it has several outputs.
  [[nodiscard]] const std::string& name() const { return source_->name; }
  [[nodiscard]] const List<Expr>& shape() const { return source_->buffer().shape; }
  [[nodiscard]] ir::DataType dtype() const { return source_->buffer().dtype->dtype; }
  /// The buffer that stands for it in expressions, which keeps the operation alive.
  [[nodiscard]] const Ref<ir::Var>& source() const { return source_; }

  /// One element, as an ordinary load.
  Ref<Expr> operator()(List<Expr> indices) const;
  friend bool operator==(const Tensor& a, const Tensor& b) {
    return a.op() == b.op() && a.value_index() == b.value_index();
  }

 private:
  friend class Operation;
  explicit Tensor(Ref<ir::Var> source) : source_(std::move(source)) {}

  Ref<ir::Var> source_;
};

/// An input, or the state of a scan.
Tensor Placeholder(List<Expr> shape, ir::DataType dtype = ir::kFloat32,
                   std::string_view name = "placeholder");

/// One element of each output, or the reduction that gives them.
using Body = std::variant<List<Expr>, Reduction>;

/// Tensors whose elements `fcompute` gives from their indices. The axes that `axis_names` leaves
/// out are called `i0`, `i1` and so on.
Operation Compute(const List<Expr>& shape, std::span<const std::string> axis_names,
                  FunctionRef<Body(const List<Expr>&)> fcompute, std::string_view name = "compute",
                  Ref<ir::Map> attrs = nullptr);

/// Recurrences along the first dimension. Each output starts with the rows of its `init`, and each
/// later row is that of its `update`, which reads earlier rows through `state_placeholder`.
Operation Scan(std::span<const Tensor> init, std::span<const Tensor> update,
               std::span<const Tensor> state_placeholder, std::string_view name = "scan");

/// `roots` and all that they read, each after its inputs.
std::vector<Operation> DependencyOrder(std::span<const Operation> roots);

}  // namespace tvmscript::te
