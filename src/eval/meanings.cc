#include "meanings.h"

#include <algorithm>
#include <array>

#include "definition.h"
#include "members.h"
#include "python/host_scope.h"
#include "python/objects.h"
#include "python/text.h"
#include "tir/tir.h"
#include "tvmscript/dialect/relax_operators.h"
#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;
using Meaning = NameFacts::Meaning;

/// Names that are read, for the sake of dumps, although TVM's own namespaces lack them.
constexpr auto kOnlyPrinted =
    std::to_array<std::string_view>({"R.DTensor", "R.device_mesh", "R.inspect", "T.buffer_data",
                                     "T.buffer_offset", "T.tile.tile", "T.tvm_context_id"});

bool IsOfDialect(std::string_view path) {
  const std::string_view root = path.substr(0, path.find('.'));
  return root == "I" || root == "T" || root == "R" || root == "Axis";
}

/// The usual name of a dialect's namespace or function; else empty.
std::string_view DialectPath(const Value& value) {
  std::string_view path;
  if (value.tag() == Value::Tag::kNamespace) path = value.space().path;
  if (value.tag() == Value::Tag::kBuiltin) path = value.builtin().name;
  return IsOfDialect(path) ? path : std::string_view();
}

/// Whether `value` is a number, a string or a short tuple of such.
bool IsBrief(const Value& value, int depth = 0) {
  constexpr size_t kLongestText = 200;
  constexpr size_t kMostItems = 12;
  if (value.is_text()) return value.text().size() <= kLongestText;
  const auto* sequence = value.As<Sequence>();
  if (sequence == nullptr) return value.is_number() || value.is_none();
  return depth < 2 && sequence->items.size() <= kMostItems &&
         std::ranges::all_of(sequence->items,
                             [&](const Value& item) { return IsBrief(item, depth + 1); });
}

Meaning ConstantMeaning(const Value& value) {
  try {
    return {Meaning::Kind::kConstant, Repr(value)};
  } catch (const Error&) {
    return {};
  }
}

/// Whether TVM takes this keyword only to drop it, or a script has nothing to give it.
bool IsIdle(const dialect::Parameter& parameter) {
  const std::string_view type = parameter.type;
  return parameter.passing == dialect::Parameter::Passing::kKeywordOnly &&
         (parameter.name == "span" || type == "ignored" ||
          (parameter.name == "dtype" && !parameter.required() && (type.empty() || type == "any")));
}

/// Those that TVM's own function has and uses.
std::vector<dialect::Parameter> ParametersOf(const Builtin& builtin) {
  if (builtin.forwards_to != nullptr) return ParametersOf(*builtin.forwards_to);
  // The binder also takes the keywords that only TVM's printer writes.
  if (builtin.op != nullptr && builtin.op->family == ir::Op::Family::kRelax)
    return dialect::ParseSignature(
        static_cast<const dialect::RelaxOperator&>(*builtin.op).signature);
  std::vector<dialect::Parameter> parameters(builtin.parameters.begin(), builtin.parameters.end());
  std::erase_if(parameters, IsIdle);
  return parameters;
}

Meaning MethodMeaning(const Builtin& method) {
  Meaning meaning{Meaning::Kind::kBuiltin, method.name, nullptr, ParametersOf(method)};
  if (!meaning.parameters.empty() && meaning.parameters.front().required())
    meaning.parameters.erase(meaning.parameters.begin());
  return meaning;
}

/// Unbound if there is none.
Value MemberOf(Interpreter& in, const Value& owner, std::string_view name) {
  Library& library = in.library();
  try {
    if (owner.tag() == Value::Tag::kNamespace) return library.Find(owner.space(), name);
    if (owner.tag() == Value::Tag::kBuiltin)
      return library.Find(library.Space(owner.builtin().name), name);
    if (owner.As<ir::Object>() != nullptr) return TirAttribute(in, owner, name);
    return owner.cell() != nullptr ? owner.cell()->Attribute(in, name) : Value();
  } catch (const Error&) {
    return {};
  }
}

Value LookUpQuietly(Interpreter& in, std::string_view name) {
  try {
    return in.Lookup(in.Id(name));
  } catch (const Error&) {
    return {};
  }
}

std::vector<std::string> MemberNames(Interpreter& in, const Value& owner) {
  std::vector<std::string> names;
  if (const auto* module = owner.As<ModuleMembers>()) {
    for (const auto& entry : module->members) names.emplace_back(entry.first);
  } else if (const auto* object = owner.As<Instance>()) {
    object->List(in, names);
  } else if (const std::string_view path = DialectPath(owner); !path.empty()) {
    for (const std::string_view name : in.library().Members(path)) {
      if (std::ranges::count(kOnlyPrinted, std::string(path) + '.' + std::string(name)) == 0)
        names.emplace_back(name);
    }
  } else {
    ListTirAttributes(in, owner, names);
    ListPtxMembers(owner, names);
  }
  // Such as the `2d` of an instruction, which only a subscript can spell.
  std::erase_if(names, [](const std::string& name) { return name[0] >= '0' && name[0] <= '9'; });
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

/// The context of the host's names at `offset`. In the scope of the main file.
Context HostAt(Interpreter& in, uint32_t offset) {
  const File& file = in.main_file();
  std::shared_ptr<Scope> scope = in.context.scope;
  for (const Node* node : PathTo(file.tree->root(), {offset, offset})) {
    if (node->kind == Kind::kFunction && node->back().span.begin <= offset)
      scope = HostScope::New(in, file, *node, std::move(scope));
  }
  return {.file = &file, .scope = std::move(scope), .is_host = true};
}

/// Whether a dialect gives one of the decorators in `text`, which need not parse.
bool HasScriptDecorator(Interpreter& in, std::string_view text) {
  while (text.starts_with('@')) {
    std::string_view name = text.substr(1, text.find_first_of("( \t\r\n#") - 1);
    Value value = LookUpQuietly(in, name.substr(0, name.find('.')));
    while (value.is_bound() && DialectPath(value).empty() && name.find('.') != name.npos) {
      name.remove_prefix(name.find('.') + 1);
      value = MemberOf(in, value, name.substr(0, name.find('.')));
    }
    if (!DialectPath(value).empty()) return true;
    const size_t next = text.find_first_not_of(" \t\r\n", text.find_first_of("\r\n"));
    text.remove_prefix(std::min(next, text.size()));
  }
  return false;
}

}  // namespace

Meaning MeaningOf(const Value& value) {
  using enum Meaning::Kind;
  if (const auto* node = value.As<ir::Object>()) return {.kind = kNode, .node = node};
  if (const auto* module = value.As<ModuleMembers>()) return {kModule, std::string(module->name)};
  if (const Builtin* method = BuiltinOfMethod(value)) return MethodMeaning(*method);
  const Closure* method = ClosureOfMethod(value);
  if (const Closure* closure = method != nullptr ? method : value.As<Closure>();
      closure != nullptr && closure->definition.kind == Kind::kFunction) {
    return {.kind = kFunction,
            .definition = &closure->definition,
            .tree = closure->file->tree,
            .is_method = method != nullptr};
  }
  if (value.tag() == Value::Tag::kDType) return {kDType, value.dtype().Name()};
  if (value.is_unknown()) {
    const Origin* origin = &value.origin();
    while (origin->left != nullptr) origin = origin->left;
    return {kUnknown, origin->label.message};
  }
  if (IsBrief(value)) return ConstantMeaning(value);
  const std::string_view path = DialectPath(value);
  if (path.empty()) return {};
  if (value.tag() == Value::Tag::kNamespace) return {kNamespace, std::string(path)};
  return {kBuiltin, std::string(path), nullptr, ParametersOf(value.builtin())};
}

void Answer(Interpreter& in, NameFacts& facts) {
  const std::span<const std::string> parts = facts.question->parts;
  ModuleMembers* module = in.context.module;
  const Interpreter::Enter quietly(
      in, {.file = in.context.file, .scope = in.context.scope, .is_host = true});
  Value value = LookUpQuietly(in, parts[0]);
  // A missing `cls = Module` has its own finding and fix.
  if (!value.is_bound() && module != nullptr && parts[0] == "cls") value = Value::Share(*module);
  for (const std::string& part : parts.subspan(1)) value = MemberOf(in, value, part);

  facts.answer = MeaningOf(value);
  facts.members.clear();
  for (const std::string& name : MemberNames(in, value)) {
    if (const Value member = MemberOf(in, value, name); member.is_bound())
      facts.members.push_back({name, MeaningOf(member)});
  }
}

void AnswerInHost(Interpreter& in, NameFacts& facts) {
  const Interpreter::Enter enter(in, HostAt(in, facts.question->offset));
  Answer(in, facts);
}

std::vector<const Node*> FindScripts(Interpreter& in, const std::vector<Definition>& definitions) {
  const syntax::Tree& tree = *in.main_file().tree;
  std::unordered_set<uint32_t> built;
  for (const Definition& definition : definitions) built.insert(definition.span.begin);
  const auto is_script = [&](const Node& statement) {
    const std::string_view text = tree.source().Text(statement.span);
    if (!text.starts_with('@')) return false;
    if (built.contains(statement.span.begin)) return true;
    if (statement.kind != Kind::kError && !LooksLikeScript(tree, statement)) return false;
    const Interpreter::Enter enter(in, HostAt(in, statement.span.begin));
    return HasScriptDecorator(in, text);
  };
  std::vector<const Node*> scripts;
  Walk(tree.root(), [&](const Node& node) {
    const bool may_be_decorated = IsDefinition(node) || node.kind == Kind::kError;
    if (!may_be_decorated) return node.kind >= Kind::kBlock;
    if (!is_script(node)) return true;
    scripts.push_back(&node);
    return false;
  });
  return scripts;
}

}  // namespace tvmscript::eval
