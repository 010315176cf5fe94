#include "bindings.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "moves.h"
#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::migrate::host {
namespace {

using syntax::Kind;
using syntax::Node;

constexpr int kLongestAliasChain = 16;

std::string DottedName(const syntax::Tree& tree, const Node& dotted) {
  std::string name;
  for (const Node& part : dotted.children())
    name.append(name.empty() ? "" : ".").append(tree.Spelling(part.symbol()));
  return name;
}

/// As `Import::path`. A relative one starts with a dot.
std::string ImportedPath(const syntax::Tree& tree, const Node& statement, const Node& alias) {
  std::string name = DottedName(tree, alias[0]);
  if (statement.kind == Kind::kImport) return name;
  return (statement[0].integer() > 0 ? "." : "") + DottedName(tree, statement[1]) +
         (name.empty() ? "" : ".") + name;
}

bool IsNameCharacter(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

/// A class's variables are hidden from the scopes inside it.
Variable* Find(const Scope* scope, std::string_view name, bool sees_class) {
  for (; scope != nullptr; scope = scope->parent, sees_class = false) {
    if (scope->kind == Scope::Kind::kClass && !sees_class) continue;
    const auto found = scope->variables.find(name);
    if (found != scope->variables.end()) return found->second;
  }
  return nullptr;
}

}  // namespace

/// Reads each body after the scope around it, so that `nonlocal` finds its variable.
class Bindings::Collector {
 public:
  explicit Collector(Bindings& bindings) : out_(bindings), tree_(bindings.tree_) {}

  void Run() {
    bodies_.push_back({&tree_.root(), &out_.scopes_.emplace_back(), false});
    for (; !bodies_.empty(); bodies_.pop_front()) {
      body_ = bodies_.front();
      Visit(*body_.node);
    }
    for (Use& use : out_.uses_) Resolve(use);
    for (const std::string_view name : exported_) {
      if (Variable* variable = Find(&out_.scopes_.front(), name, false)) variable->is_pinned = true;
    }
  }

 private:
  struct Body {
    const Node* node = nullptr;
    Scope* scope = nullptr;
    bool is_script = false;
  };

  static void Resolve(Use& use) {
    use.variable = Find(use.scope, use.root, true);
    // A class reads the outer variable until it has bound its own.
    if (use.variable != nullptr && use.variable->scope->kind == Scope::Kind::kClass &&
        use.span.begin < use.variable->bound_at)
      use.variable = Find(use.scope, use.root, false);
  }

  [[nodiscard]] std::string_view Spelling(const Node& name) const {
    return tree_.Spelling(name.symbol());
  }

  Scope* Open(Scope::Kind kind) { return &out_.scopes_.emplace_back(Scope{kind, body_.scope, {}}); }

  Variable& Declare(Scope* scope, const Node& name, uint32_t bound_at = 0) {
    Variable*& variable = scope->variables[Spelling(name)];
    if (variable == nullptr) {
      variable = &out_.variables_.emplace_back();
      variable->name = Spelling(name);
      variable->scope = scope;
      variable->bound_at = std::max(bound_at, name.span.end);
    }
    return *variable;
  }

  void VisitAll(std::span<const Node> nodes) {
    for (const Node& node : nodes) Visit(node);
  }

  void Visit(const Node& node) {
    switch (node.kind) {
      case Kind::kName:
      case Kind::kAttribute:
        VisitChain(node);
        return;
      case Kind::kKeyword:
        return Visit(node[1]);
      case Kind::kModule:
      case Kind::kBlock:
        return VisitBlock(node);
      case Kind::kFunction:
      case Kind::kClass:
        return VisitDefinition(node);
      case Kind::kLambda:
        bodies_.push_back({&node[1], Open(Scope::Kind::kFunction), body_.is_script});
        return VisitParameters(node[0], bodies_.back().scope);
      case Kind::kListComprehension:
      case Kind::kSetComprehension:
      case Kind::kDictComprehension:
      case Kind::kGenerator:
        return VisitComprehension(node);
      case Kind::kAssign:
        return VisitAssignment(node.children().first(node.count - 1), node.back());
      case Kind::kAnnotated:
        VisitAnnotation(node[1]);
        return VisitAssignment(node.children().first(1), node[2]);
      case Kind::kAugmented:
        NoteExports(node[0], node[1]);
        [[fallthrough]];
      case Kind::kFor:
      case Kind::kTypeAlias:
        Bind(node[0]);
        return VisitAll(node.children().subspan(1));
      case Kind::kNamed:
        return VisitNamed(node);
      case Kind::kHandler:
        Visit(node[2]);
        [[fallthrough]];
      case Kind::kWithItem:
        Visit(node[0]);
        return Bind(node[1]);
      case Kind::kCase:
        VisitPattern(node[0]);
        return VisitAll(node.children().subspan(1));
      case Kind::kDelete:
        return VisitDelete(node);
      case Kind::kGlobal:
      case Kind::kNonlocal:
        return VisitOuterNames(node);
      default:
        return VisitAll(node.children());
    }
  }

  /// Null unless `node` is a name with any number of attributes.
  Use* VisitChain(const Node& node) {
    const Node* root = &node;
    while (root->kind == Kind::kAttribute) root = &(*root)[0];
    if (root->kind == Kind::kName) return &AddUse(node, node.span, Spelling(*root));
    Visit(*root);
    return nullptr;
  }

  Use& AddUse(const Node& node, Span span, std::string_view root) {
    return out_.uses_.emplace_back(
        Use{&node, span, root, body_.scope, nullptr, false, body_.is_script});
  }

  void VisitBlock(const Node& block) {
    for (const Node& statement : block.children()) {
      if (statement.kind != Kind::kImport && statement.kind != Kind::kImportFrom) {
        Visit(statement);
        continue;
      }
      for (const Node& alias : statement.children()) {
        if (alias.kind == Kind::kAlias) AddImport(block, statement, alias);
      }
    }
  }

  void AddImport(const Node& block, const Node& statement, const Node& alias) {
    const std::string path = ImportedPath(tree_, statement, alias);
    Import& import = out_.imports_.emplace_back(
        Import{&statement, &alias, &block, body_.scope, nullptr, path, path, &block == body_.node});
    if (alias[0].count == 0) return;
    Variable& variable = Declare(body_.scope, alias[1].present() ? alias[1] : alias[0][0]);
    if (statement.kind == Kind::kImport && !alias[1].present()) import.target = variable.name;
    import.variable = &variable;
    variable.imports.push_back(&import);
  }

  void VisitDefinition(const Node& node) {
    const bool was_script = body_.is_script;
    const bool is_function = node.kind == Kind::kFunction;
    body_.is_script = was_script || IsScript(tree_, node);
    Scope* scope = Open(is_function ? Scope::Kind::kFunction : Scope::Kind::kClass);
    bodies_.push_back({&node.back(), scope, body_.is_script});
    Visit(node[syntax::kDecoratorsPart]);
    VisitParameters(node[syntax::kTypeParametersPart], scope);
    if (is_function) {
      VisitParameters(node[syntax::kParametersPart], scope);
      VisitAnnotation(node[syntax::kReturnsPart]);
    } else {
      Visit(node[syntax::kParametersPart]);
    }
    body_.is_script = was_script;
    Bind(node[syntax::kNamePart]);
  }

  void VisitParameters(const Node& parameters, Scope* inner) {
    for (const Node& parameter : parameters.children()) {
      Variable& variable = Declare(inner, parameter[0]);
      const Use* type = VisitAnnotation(parameter[1]);
      if (type != nullptr && parameter.op != syntax::Op::kVariadic &&
          parameter.op != syntax::Op::kKeywordVariadic)
        variable.constructors.push_back(type);
      else
        variable.is_rebound = true;
      Visit(parameter[2]);
    }
  }

  /// Only the first iterable is read outside.
  void VisitComprehension(const Node& node) {
    Visit(node[1][1]);
    Scope* outer = body_.scope;
    body_.scope = Open(Scope::Kind::kComprehension);
    for (const Node& clause : node.children().subspan(1)) {
      Bind(clause[0]);
      VisitAll(clause.children().subspan(&clause == &node[1] ? 2 : 1));
    }
    Visit(node[0]);
    body_.scope = outer;
  }

  void VisitNamed(const Node& node) {
    Scope* scope = body_.scope;
    while (scope->kind == Scope::Kind::kComprehension) scope = scope->parent;
    Declare(scope, node[0]).is_rebound = true;
    Visit(node[1]);
  }

  void VisitAssignment(std::span<const Node> targets, const Node& value) {
    const bool is_call = value.kind == Kind::kCall;
    Use* use = VisitChain(is_call ? value[0] : value);
    if (is_call) VisitAll(value.children().subspan(1));
    for (const Node& target : targets) {
      if (target.kind != Kind::kName) {
        Bind(target);
        continue;
      }
      NoteExports(target, value);
      Variable& variable = Declare(body_.scope, target, value.span.end);
      if (use != nullptr) {
        (is_call ? variable.constructors : variable.aliased).push_back(use);
        use->is_aliased = !is_call;
      } else if (value.kind == Kind::kNone || !value.present()) {
        variable.is_pinned = true;
      } else {
        variable.is_rebound = true;
      }
    }
  }

  void NoteExports(const Node& target, const Node& value) {
    if (target.kind != Kind::kName || Spelling(target) != "__all__") return;
    syntax::Walk(value, [&](const Node& item) {
      if (item.kind == Kind::kString) exported_.push_back(item.string());
      return true;
    });
  }

  void Bind(const Node& target) {
    if (target.kind == Kind::kName) {
      Declare(body_.scope, target).is_rebound = true;
    } else if (target.kind == Kind::kAttribute || target.kind == Kind::kSubscript) {
      Visit(target);
    } else {
      for (const Node& item : target.children()) Bind(item);
    }
  }

  void VisitPattern(const Node& pattern) {
    if (pattern.kind == Kind::kName || pattern.kind == Kind::kAttribute) return Bind(pattern);
    if (pattern.kind == Kind::kCall) Visit(pattern[0]);
    const bool has_head = pattern.kind == Kind::kCall || pattern.kind == Kind::kKeyword;
    for (const Node& part : pattern.children().subspan(has_head ? 1 : 0)) VisitPattern(part);
  }

  void VisitDelete(const Node& node) {
    for (const Node& target : node.children()) {
      if (target.kind == Kind::kName)
        Declare(body_.scope, target).is_pinned = true;
      else
        Bind(target);
    }
  }

  void VisitOuterNames(const Node& node) {
    for (const Node& name : node.children()) {
      Variable* outer = node.kind == Kind::kGlobal
                            ? &Declare(&out_.scopes_.front(), name)
                            : Find(body_.scope->parent, Spelling(name), false);
      if (outer == nullptr) continue;
      outer->is_pinned = true;
      body_.scope->variables[outer->name] = outer;
    }
  }

  /// The use that is the whole annotation, or null.
  const Use* VisitAnnotation(const Node& node) {
    if (body_.is_script) return VisitChain(node);
    if (node.kind == Kind::kName || node.kind == Kind::kAttribute) {
      Use* use = VisitChain(node);
      if (use != nullptr) use->is_annotation = true;
      return use;
    }
    if (node.kind == Kind::kString) return VisitQuotedType(node);
    if (node.kind == Kind::kSubscript) {
      Visit(node[0]);
      const Node* generic = syntax::LastName(node[0]);
      const std::string_view name = generic == nullptr ? "" : Spelling(*generic);
      if (name == "Literal" || name == "Annotated")
        Visit(node[1]);
      else
        VisitAnnotation(node[1]);
    } else if (node.kind == Kind::kTuple || node.kind == Kind::kList ||
               node.kind == Kind::kBinary) {
      for (const Node& item : node.children()) VisitAnnotation(item);
    } else {
      Visit(node);
    }
    return nullptr;
  }

  /// Leaves out what stands in further quotes, which may be a `Literal`'s.
  const Use* VisitQuotedType(const Node& node) {
    const std::string_view text = node.string();
    const size_t start = tree_.source().Text(node.span).rfind(text);
    if (start == std::string_view::npos) return nullptr;
    const auto offset = static_cast<uint32_t>(node.span.begin + start);
    const Use* whole = nullptr;
    bool is_quoted = false;
    for (uint32_t begin = 0, end = 0; begin < text.size(); begin = std::max(end, begin + 1)) {
      if (text[begin] == '"' || text[begin] == '\'') is_quoted = !is_quoted;
      end = begin;
      while (end < text.size() && (IsNameCharacter(text[end]) || text[end] == '.')) ++end;
      const std::string_view name = text.substr(begin, end - begin);
      if (is_quoted || name.empty() || name.starts_with('.') || name.ends_with('.')) continue;
      Use& use = AddUse(node, {offset + begin, offset + end}, name.substr(0, name.find('.')));
      use.is_annotation = true;
      if (name == text) whole = &use;
    }
    return whole;
  }

  Bindings& out_;
  const syntax::Tree& tree_;
  std::deque<Body> bodies_;
  Body body_;
  std::vector<std::string_view> exported_;
};

bool Scope::Reaches(const Scope* inner) const {
  if (kind == Kind::kClass) return inner == this;
  while (inner != nullptr && inner != this) inner = inner->parent;
  return inner == this;
}

bool IsScript(const syntax::Tree& tree, const Node& definition) {
  if (definition.kind != Kind::kFunction && definition.kind != Kind::kClass) return false;
  return std::ranges::any_of(definition[syntax::kDecoratorsPart].children(), [&](const Node& item) {
    const Node* name = syntax::LastName(item);
    if (name == nullptr) return false;
    const std::string_view last = tree.Spelling(name->symbol());
    return last == "rewriter" || std::ranges::count(syntax::kScriptDecorators, last) > 0;
  });
}

bool ImportsTvm(const syntax::Tree& tree) {
  if (!tree.Find("tvm")) return false;
  bool imports = false;
  syntax::Walk(tree.root(), [&](const Node& node) {
    if (node.kind != Kind::kImport && node.kind != Kind::kImportFrom)
      return !imports && node.kind >= Kind::kBlock;
    for (const Node& alias : node.children()) {
      if (alias.kind != Kind::kAlias) continue;
      const std::string path = ImportedPath(tree, node, alias);
      const bool binds_tvm = node.kind == Kind::kImport && !alias[1].present();
      imports = imports || (IsUnder(path, "tvm") && (binds_tvm || !IsUnder(path, "tvm.script")));
    }
    return false;
  });
  return imports;
}

Bindings::Bindings(const syntax::Tree& tree) : tree_(tree) { Collector(*this).Run(); }

std::vector<Word> Bindings::Words(const Use& use) const {
  std::vector<Word> words;
  if (use.node->kind == Kind::kString) {
    const std::string_view text = tree_.source().Text(use.span);
    for (uint32_t begin = 0; begin < text.size();) {
      const auto end = static_cast<uint32_t>(std::min(text.find('.', begin), text.size()));
      words.push_back(
          {text.substr(begin, end - begin), {use.span.begin + begin, use.span.begin + end}});
      begin = end + 1;
    }
    return words;
  }
  const Node* node = use.node;
  for (; node->kind == Kind::kAttribute; node = &(*node)[0])
    words.push_back({tree_.Spelling((*node)[1].symbol()), (*node)[1].span});
  words.push_back({use.root, node->span});
  std::ranges::reverse(words);
  return words;
}

std::string Bindings::Meaning(const Variable* variable) const {
  if (Origin(variable) == nullptr) return {};
  if (variable->imports.empty()) return Meaning(*variable->aliased.front());
  for (const Import* import : variable->imports) {
    if (IsUnder(import->target, "tvm")) return import->target;
  }
  return {};
}

std::string Bindings::Meaning(const Use& use) const {
  std::string name = Meaning(use.variable);
  if (name.empty()) return name;
  const std::vector<Word> words = Words(use);
  for (size_t i = 1; i < words.size(); ++i) name.append(".").append(words[i].text);
  return name;
}

const Variable* Origin(const Variable* variable) {
  for (int step = 0; variable != nullptr && step < kLongestAliasChain; ++step) {
    if (!variable->imports.empty()) return variable;
    if (variable->aliased.size() != 1 || variable->is_rebound || !variable->constructors.empty())
      break;
    variable = variable->aliased.front()->variable;
  }
  return nullptr;
}

}  // namespace tvmscript::migrate::host
