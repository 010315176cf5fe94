#include "bridge.h"

#include <algorithm>
#include <array>

#include "../contexts.h"
#include "../convert.h"
#include "../operators.h"
#include "../override.h"
#include "../python/world.h"
#include "../traversal.h"
#include "captured.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/overloaded.h"
#include "tvmscript/ir/reflection.h"

namespace tvmscript::eval {
namespace {

using Action = Request::Action;
using Form = Items::Form;
using Tag = Value::Tag;

/// The names around a definition. None is remembered, since a helper may change any.
class LiveNames final : public LazyNames {
 public:
  LiveNames(Bridge& bridge, const Foreign& names) : bridge_(bridge), names_(bridge.Wrap(names)) {}

  Value Find(NameId name) override {
    const Value found = bridge_.Ask(Action::kLookUp, bridge_.in().Spelling(name), {&names_, 1});
    const std::vector<Value> values = Iterate(bridge_.in(), found);
    return values.empty() ? Value() : values[0];
  }
  void List(std::vector<NameId>& names) const override {
    for (const Value& name : Iterate(bridge_.in(), bridge_.Ask(Action::kNames, "", {&names_, 1})))
      names.push_back(bridge_.in().Id(name.text()));
  }

 private:
  Bridge& bridge_;
  Value names_;
};

}  // namespace

Bridge::Bridge(const syntax::Tree& tree, LiveHost& program, LiveOptions options)
    : program_(program),
      options_{.version = options.version, .host = this, .verify = true},
      in_(tree, options_, options.version),
      world_(World::NewScope(in_)),
      files_{{&tree, &in_.main_file()}} {
  in_.is_between_releases = options.is_between_releases;
  in_.context.scope = world_;
}

Context Bridge::ContextOf(const LiveCode& code) {
  const File*& file = files_[code.tree.get()];
  if (file == nullptr) file = &in_.AddFile(*code.tree);
  auto scope = std::make_shared<Scope>(world_);
  scope->lazy = std::make_unique<LiveNames>(*this, code.names);
  return {.file = file, .scope = std::move(scope)};
}

Value Bridge::Wrap(const Foreign& object) {
  Value& value = objects_[object.get()];
  if (!value.is_bound()) value = Value::New<ForeignValue>(*this, object);
  return value;
}

void Bridge::NoteCrossing(const ir::Object& node, Owner owner) {
  if (owner == Owner::kOffered && !node.unique()) owner = Owner::kProgram;
  if (!crossed_.try_emplace(&node, Crossed{&node, owner == Owner::kProgram}).second) return;
  for (const ir::FieldInfo& field : ir::FieldsOf(node.kind())) {
    for (size_t i = 0, count = field.ChildCount(node); i < count; ++i) {
      if (const ir::Object* child = field.Child(node, i)) NoteCrossing(*child, owner);
    }
  }
}

bool Bridge::IsCaptured(const ir::Object& node) const {
  const auto found = crossed_.find(&node);
  return found != crossed_.end() && found->second.is_captured;
}

Value Bridge::FromItems(const Items& container) {
  in_.Step(container.items.size());
  std::vector<Value> items;
  items.reserve(container.items.size());
  for (const Datum& item : container.items) items.push_back(ToValue(item));
  Value value;
  if (container.form == Form::kSlice) {
    value = Value::New<Slice>(items.at(0), items.at(1), items.at(2));
  } else if (container.form == Form::kDict) {
    value = Value::New<Dict>();
    for (size_t i = 0; i + 1 < items.size(); i += 2)
      value.As<Dict>()->entries.emplace_back(items[i], items[i + 1]);
  } else {
    value = Value::New<Sequence>(std::move(items), container.form == Form::kList);
  }
  if (container.original) copies_[value.cell()] = {value, container.original};
  return value;
}

Value Bridge::FromName(std::string_view path) {
  Library& library = in_.library();
  const size_t dot = path.rfind('.');
  if (dot == std::string_view::npos) return Value::Of(library.Space(path));
  return Attribute(FromName(path.substr(0, dot)), path.substr(dot + 1));
}

Value Bridge::ToValue(const Datum& datum) {
  const auto closure = [&](const LiveCode& code) {
    const Interpreter::Enter enter(in_, ContextOf(code));
    return Value::New<Closure>(in_, *code.statement);
  };
  const auto loan = [&](const Loan& lent) {
    if (lent.lender == identity_) return loans_[lent.index];
    Fail(codes::kInvalidCall, "this value can only be used in the definition that made it");
  };
  const auto computed = [&](const Request& request) {
    const Interpreter::Nested nested(in_);
    return Compute(request);
  };
  const auto unboxed = [&](const ir::Ref<ir::Object>& node) {
    if (node) NoteCrossing(*node, Owner::kOffered);
    return Unbox(in_, node.get());
  };
  return std::visit(Overloaded{[](std::monostate) { return Value::None(); },
                               [](bool flag) { return Value::Bool(flag); },
                               [](int64_t integer) { return Value::Int(integer); },
                               [](uint64_t integer) { return Value::Unsigned(integer); },
                               [](double real) { return Value::Float(real); },
                               [&](const std::string& text) { return in_.Keep(text); },
                               [](ir::DataType dtype) { return Value::DType(dtype); },
                               [&](const Items& container) { return FromItems(container); },
                               [&](const BuiltinName& name) { return FromName(name.path); },
                               [&](const Foreign& object) { return Wrap(object); }, closure, loan,
                               computed, unboxed},
                    datum.value);
}

Datum Bridge::ToDatum(const Value& value, uint32_t depth) {
  switch (value.tag()) {
    case Tag::kUnbound:
    case Tag::kNone:
      return {};
    case Tag::kBool:
      return {value.integer() != 0};
    case Tag::kInt:
      return {value.integer()};
    case Tag::kBigInt:
      return {static_cast<uint64_t>(value.integer())};
    case Tag::kFloat:
      return {value.real()};
    case Tag::kText:
      return {std::string(value.text())};
    case Tag::kDType:
      return {value.dtype()};
    case Tag::kNamespace:
      return {BuiltinName{value.space().path}};
    case Tag::kBuiltin:
      if (value.builtin().name.find('.') == std::string::npos) break;
      return {BuiltinName{value.builtin().name}};
    case Tag::kNode:
      NoteCrossing(*value.As<ir::Object>(), Owner::kEvaluator);
      return {ir::Ref<ir::Object>(value.As<ir::Object>())};
    case Tag::kUnknown:
    case Tag::kCell:
      break;
  }
  if (const auto* foreign = value.As<ForeignValue>()) return {foreign->object};
  if (IsCopy(value)) return {copies_[value.cell()].second};
  CheckNesting(depth);
  Items container;
  const auto add = [&](const Value& item) { container.items.push_back(ToDatum(item, depth + 1)); };
  if (const auto* sequence = value.As<Sequence>()) {
    container.form = sequence->is_list ? Form::kList : Form::kTuple;
    std::ranges::for_each(sequence->items, add);
  } else if (const auto* dict = value.As<Dict>()) {
    container.form = Form::kDict;
    for (const auto& entry : dict->entries)
      std::ranges::for_each(std::array{entry.first, entry.second}, add);
  } else if (const auto* slice = value.As<Slice>()) {
    container.form = Form::kSlice;
    std::ranges::for_each(std::array{slice->lower, slice->upper, slice->step}, add);
  } else {
    loans_.push_back(value);
    return {Loan{identity_, loans_.size() - 1}};
  }
  return {std::move(container)};
}

void Bridge::TakeOver(const Value& container, const Datum& changed) {
  auto* list = container.As<Sequence>();
  auto* dict = container.As<Dict>();
  if (dict == nullptr && (list == nullptr || !list->is_list)) return;
  const Value now = ToValue(changed);
  if (list != nullptr && now.As<Sequence>() != nullptr) list->items = now.As<Sequence>()->items;
  if (dict != nullptr && now.As<Dict>() != nullptr) {
    dict->entries = now.As<Dict>()->entries;
    dict->Reindex();
  }
}

Value Bridge::Ask(Action action, std::string_view name, std::span<const Value> operands,
                  std::vector<std::string> keywords, Span span) {
  if (std::ranges::any_of(operands, FindUnknown)) return in_.UnknownOf(operands);
  Request request{action, std::string(name), {}, std::move(keywords)};
  for (const Value& operand : operands) request.operands.push_back(ToDatum(operand));
  const Override place(call_, span);
  const Override unknown(withheld_, Value());
  Datum answer;
  try {
    answer = program_.Answer(request, *this);
  } catch (const Error&) {
    // The program failed for want of a value whose cause has its own finding.
    if (withheld_.is_bound()) return withheld_;
    throw;
  }
  for (size_t i = 0; action == Action::kCall && i < operands.size(); ++i)
    TakeOver(operands[i], request.operands[i]);
  return ToValue(answer);
}

/// A missing attribute is thrown and not reported, as the program may only be probing for it.
Value Bridge::Attribute(const Value& owner, std::string_view name) {
  if (owner.tag() == Tag::kNamespace) {
    if (Value member = in_.library().Find(owner.space(), name); member.is_bound()) return member;
  }
  const File& file = in_.ParseExpression(name);
  const Node& spelt = file.tree->root()[0][0];
  if (spelt.kind != syntax::Kind::kName) Fail(codes::kUndefinedMember, "`{}` is no name", name);
  const Label place = in_.At(call_);
  Context quiet = Quoted(in_, file, place);
  quiet.is_host = true;
  const Interpreter::Enter enter(in_, std::move(quiet));
  const Override gaps(in_.host_gaps, Value());
  Value member = GetAttribute(in_, owner, spelt);
  if (!member.is_unknown() || member.origin().label.message.empty()) return member;
  Fail(codes::kUndefinedMember, "{}", member.origin().label.message);
}

Value Bridge::Compute(const Request& request) {
  std::vector<Value> operands;
  operands.reserve(request.operands.size());
  for (const Datum& operand : request.operands) operands.push_back(ToValue(operand));
  if (std::ranges::any_of(operands, &Value::is_unknown)) return in_.UnknownOf(operands);
  const Value& subject = operands.at(0);
  Context context = in_.context;
  context.is_script = false;
  const Interpreter::Enter enter(in_, std::move(context));
  switch (request.action) {
    case Action::kCall: {
      Arguments arguments{{}, call_};
      const size_t positional = operands.size() - request.keywords.size();
      for (size_t i = 1; i < operands.size(); ++i) {
        const std::string_view keyword =
            i < positional ? "" : in_.Keep(request.keywords[i - positional]).text();
        arguments.items.push_back({keyword, operands[i], call_});
      }
      return Invoke(in_, subject, arguments);
    }
    case Action::kAttribute:
      return Attribute(subject, request.name);
    case Action::kItem:
      return GetItem(in_, subject, operands.at(1));
    case Action::kOperator:
      return operands.size() == 1
                 ? ApplyUnary(in_, OperatorNamed(request.name), subject)
                 : ApplyBinary(in_, OperatorNamed(request.name), subject, operands[1]);
    case Action::kIterate:
      return Value::List(Iterate(in_, subject));
    case Action::kTruth:
      return Value::Bool(IsTruthy(subject));
    case Action::kNode:
      return Box(in_, subject);
    case Action::kParameters:
    case Action::kText:
    case Action::kLookUp:
    case Action::kNames:
      break;
  }
  Fail(codes::kUnsupported, "only the program can answer this");
}

Datum Bridge::Perform(const Request& request) {
  in_.Step();
  const Value result = Compute(request);
  if (const Origin* origin = FindUnknown(result)) {
    withheld_ = Value::Unknown(*origin);
    const std::string& why = origin->label.message;
    Fail(codes::kUnknownValue, "{}", why.empty() ? "this depends on an earlier mistake" : why);
  }
  if (const auto* built = result.As<ir::Object>()) PlaceOwn(in_, *built, call_);
  return ToDatum(result);
}

}  // namespace tvmscript::eval
