#include "quoter.h"

#include <fmt/core.h>

#include "fields.h"
#include "tvmscript/base/error.h"
#include "tvmscript/ir/plain_field.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/update.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::compare {
namespace {

using ir::Object;
using ir::Ref;

/// Stands for a body that is left out.
constexpr std::string_view kStub = "tvmscript_body_left_out";

/// Shared nodes can make a text exponentially longer than its IR.
bool IsTooLong(const Object& root) {
  constexpr size_t kMostNodes = size_t{1} << 21;
  size_t count = 0;
  ir::Walk(root, [&](const Object& /*node*/) { return ++count < kMostNodes; });
  return count >= kMostNodes;
}

std::string TextOr(const Object& node, FunctionRef<std::string()> print) {
  try {
    if (!node.partial() && !IsTooLong(node)) return print();
  } catch (const Error&) {
    // Its kind must do.
  }
  return fmt::format("<{}>", ir::KindName(node.kind()));
}

Ref<ir::Stmt> StubStatement() { return ir::Make<ir::Evaluate>(ir::StringImm::Of(kStub)); }

/// A copy whose first body is the stub, and which lacks what other units show.
Ref<Object> WithoutBodies(const Object& statement) {
  return ir::Update(&statement, [&](Object& copy) {
    for (const ir::FieldInfo& field : ir::FieldsOf(copy.kind())) {
      if (field.type == ir::FieldType::kNodes && field.name == "alloc_buffers")
        ir::ClearChildren(copy, field);
      if (field.type != ir::FieldType::kNode || field.Child(statement) == nullptr) continue;
      if (field.Child(statement) == InnerOf(statement)) {
        field.SetChild(copy, 0, WithoutBodies(*InnerOf(statement)));
      } else if (field.access->kinds.first == ir::Kind::kSeqExpr) {
        const Ref<ir::Expr> stub = ir::StringImm::Of(kStub);
        field.SetChild(copy, 0,
                       ir::Make<ir::SeqExpr>(stub->ty, ir::List<ir::BindingBlock>(), stub));
      } else if (IsBody(field)) {
        field.SetChild(copy, 0, field.name == "init" ? nullptr : StubStatement());
      }
    }
  });
}

/// The lines before the stub.
std::string_view BeforeStub(std::string_view text) {
  const size_t stub = text.find(kStub);
  return stub == std::string_view::npos ? text : text.substr(0, text.rfind('\n', stub));
}

}  // namespace

Quote Quoter::At(Span span, std::string text) const {
  Quote quote{std::move(text)};
  const Source* source = subject_.source;
  if (source != nullptr && !span.empty() && span.begin <= source->text().size())
    quote.place = source->Place(span.begin);
  return quote;
}

std::string Quoter::Whole(const Object* node, std::string_view name) const {
  if (node == nullptr) return "None";
  if (const auto* var = node->As<ir::Var>(); var != nullptr && !var->name.empty()) return var->name;
  if (const auto* op = node->As<ir::Op>()) {
    constexpr std::array<std::string_view, 3> kPrefixes{"T.", "R.", "T.tile."};
    return fmt::format("{}{}", kPrefixes[static_cast<size_t>(op->family)], op->name);
  }
  if (const auto* type = node->As<ir::BufferType>()) {
    return TextOr(*type, [&] {
      const std::string text = print::Declaration(*ir::Make<ir::Var>(type), subject_.setting);
      return text.substr(text.find(' ') + 1);
    });
  }
  if (const auto* attrs = node->As<ir::Attrs>()) return Whole(attrs->fields.get());
  return TextOr(*node, [&] { return print::Excerpt(*node, subject_.setting, name); });
}

std::string Quoter::Head(const Object& statement) const {
  if (statement.kind() == ir::Kind::kDataflowBlock) return "with R.dataflow():";
  if (statement.Is<ir::Scope>()) return "# in a `with` of its own:";
  return std::string(BeforeStub(Whole(WithoutBodies(statement).get())));
}

/// The printer knows how a block's members are spelt, so it gets a block that has only this one.
std::string Quoter::InBlock(const Line& line) const {
  const Ref<Object> block = ir::Construct(ir::Kind::kSBlock, [&](Object& node) {
    static_cast<ir::SBlock&>(node).body = StubStatement();
    if (line.holder->Is<ir::SBlock>()) line.field->SetChild(node, 0, line.node);
  });
  ir::SBlockRealize realize;
  realize.block = &block->To<ir::SBlock>();
  if (line.value != nullptr) realize.iter_values.emplace_back(line.value);
  realize.predicate = ir::IntImm::Get(ir::kBool, 1);
  if (line.role == Role::kField) realize.predicate = &line.node->To<ir::Expr>();
  const bool lacks_value = line.node->Is<ir::IterVar>() && line.value == nullptr;
  const std::string text = Whole(lacks_value ? block.get() : ir::Finish(std::move(realize)).get());

  std::string_view rest = BeforeStub(text);
  for (size_t end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
    rest.remove_prefix(rest.find_first_not_of(" \n", end));
    const std::string_view row = rest.substr(0, rest.find('\n'));
    if (row != "T.reads()" && row != "T.writes()") return std::string(row);
  }
  return line.role == Role::kField ? "T.where(True)" : Whole(line.node);
}

std::string Quoter::Of(const Line& line) const {
  if (line.role == Role::kStatement) return Head(*line.node);
  if (line.role == Role::kClause) return line.field->name == "init" ? "with T.init():" : "else:";
  if (line.role == Role::kResult)
    return (line.holder->Is<ir::Function>() ? "return " : "") + Whole(line.node);
  if (line.role == Role::kEntry)
    return Whole(ir::Make<ir::String>(std::string(line.key)).get()) + ": " + Whole(line.node);
  if (line.holder->Is<ir::Stmt>()) return InBlock(line);
  if (line.node == nullptr)
    return fmt::format("{} = {}", line.field->name, ir::DescribeField(*line.field, *line.holder));
  if (line.role == Role::kField) return "-> " + Whole(line.node);
  const auto& param = line.node->To<ir::Var>();
  return TextOr(param, [&] { return print::Declaration(param, subject_.setting); });
}

std::string Quoter::Of(const Operand& operand) const {
  if (operand.is_absent) return {};
  if (operand.field == nullptr) return Whole(operand.node);
  if (operand.field->access == nullptr) return ir::DescribeField(*operand.field, *operand.node);
  std::string text;
  for (size_t i = operand.begin; i < operand.end; ++i)
    text += (i == operand.begin ? "" : ", ") + Whole(operand.field->Child(*operand.node, i));
  return text;
}

}  // namespace tvmscript::compare
