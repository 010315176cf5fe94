// The walk that finds a file's scopes, variables and uses.

#include <algorithm>
#include <array>

#include "bindings.h"
#include "tvmscript/syntax/characters.h"
#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::migrate::host {
namespace {

using syntax::Kind;
using syntax::Node;

/// The functions of `typing` and its generics, which take types in quotes outside annotations too.
constexpr auto kTypeTakers =
    std::to_array<std::string_view>({"Callable", "Dict", "List", "Optional", "Sequence", "Tuple",
                                     "Type", "TypeVar", "Union", "cast"});

/// The built-ins through which a string can name a variable, unless they are given a namespace.
constexpr auto kReflectors = std::to_array<std::string_view>({"eval", "exec", "globals"});

/// A class's variables are hidden from the scopes inside it.
Variable* Find(const Scope* scope, syntax::Symbol name, bool sees_class) {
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
    // A class's variable is also reached as an attribute, which is not followed.
    for (const auto& [use, alias] : aliases_) {
      if (Origin(alias) == nullptr || !alias->imports.empty() ||
          alias->scope->kind == Scope::Kind::kClass)
        use->is_aliased = false;
    }
    PinNamedInStrings();
  }

 private:
  struct Body {
    const Node* node = nullptr;
    Scope* scope = nullptr;
    bool is_script = false;
  };

  void PinNamedInStrings() {
    for (const std::string_view name : exported_) {
      const std::optional<syntax::Symbol> symbol = tree_.Find(name);
      if (Variable* variable = symbol ? Find(&out_.scopes_.front(), *symbol, false) : nullptr)
        variable->is_pinned = true;
    }
    if (!reflects_) return;
    for (Variable& variable : out_.variables_) variable.is_pinned = true;
  }

  static void Resolve(Use& use) {
    if (!use.symbol) return;
    use.variable = Find(use.scope, *use.symbol, true);
    // A class reads the outer variable until it has bound its own.
    if (use.variable != nullptr && use.variable->scope->kind == Scope::Kind::kClass &&
        use.span.begin < use.variable->bound_at)
      use.variable = Find(use.scope, *use.symbol, false);
  }

  [[nodiscard]] std::string_view Spelling(const Node& name) const {
    return tree_.Spelling(name.symbol());
  }

  Scope* Open(Scope::Kind kind) { return &out_.scopes_.emplace_back(Scope{kind, body_.scope, {}}); }

  Variable& Declare(Scope* scope, const Node& name, uint32_t bound_at = 0) {
    Variable*& variable = scope->variables[name.symbol()];
    if (variable == nullptr) {
      variable = &out_.variables_.emplace_back();
      variable->name = Spelling(name);
      variable->scope = scope;
      variable->bound_at = std::max(bound_at, name.span.end);
    }
    return *variable;
  }

  void VisitAll(std::span<const Node> nodes) {
    for (const Node& node : nodes) {
      if (node.count != 0 || node.kind == Kind::kName) Visit(node);
    }
  }

  void Visit(const Node& node) {
    switch (node.kind) {
      case Kind::kName:
      case Kind::kAttribute:
        VisitChain(node);
        return;
      case Kind::kKeyword:
        return Visit(node[1]);
      case Kind::kCall:
      case Kind::kSubscript:
        VisitStrings(node);
        return VisitAll(node.children());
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
        // Without a value, it binds nothing in a class.
        if (!node[2].present() && body_.scope->kind == Scope::Kind::kClass) return;
        return VisitAssignment(node.children().first(1), node[2]);
      case Kind::kAugmented:
        NoteExports(node[0], node[1]);
        [[fallthrough]];
      case Kind::kFor:
      case Kind::kTypeAlias:
        Bind(node[0], node[1].span.end);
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
    if (root->kind == Kind::kName) return &AddUse(node, node.span, Spelling(*root), root->symbol());
    Visit(*root);
    return nullptr;
  }

  Use& AddUse(const Node& node, Span span, std::string_view root,
              std::optional<syntax::Symbol> symbol) {
    return out_.uses_.emplace_back(
        Use{&node, span, root, symbol, body_.scope, nullptr, false, body_.is_script});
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
    body_.is_script = was_script || LooksLikeScript(tree_, node);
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
    Bind(node[syntax::kNamePart], node.span.end);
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
    if (is_call) {
      VisitStrings(value);
      VisitAll(value.children().subspan(1));
    }
    const auto is_name = [](const Node& target) { return target.kind == Kind::kName; };
    if (use != nullptr) use->is_aliased = !is_call && std::ranges::all_of(targets, is_name);
    for (const Node& target : targets) {
      if (target.kind != Kind::kName) {
        Bind(target, value.span.end);
        continue;
      }
      NoteExports(target, value);
      Variable& variable = Declare(body_.scope, target, value.span.end);
      if (use != nullptr) {
        (is_call ? variable.constructors : variable.aliased).push_back(use);
        if (!is_call) aliases_.emplace_back(use, &variable);
      } else if (value.kind == Kind::kNone || !value.present()) {
        variable.is_pinned = true;
      } else {
        variable.is_rebound = true;
      }
    }
  }

  /// The strings of a call or a subscript that name variables.
  void VisitStrings(const Node& node) {
    const Node& head = node[0];
    if (head.kind == Kind::kAttribute && node.kind == Kind::kCall) NoteExports(head[0], node);
    reflects_ = reflects_ || (head.kind == Kind::kName && node.count <= 2 &&
                              std::ranges::count(kReflectors, Spelling(head)) > 0);
    const Node* name = head.kind == Kind::kAttribute ? &head[1] : &head;
    if (body_.is_script || name->kind != Kind::kName || node.count < 2 ||
        std::ranges::count(kTypeTakers, Spelling(*name)) == 0)
      return;
    const bool is_cast = Spelling(*name) == "cast";
    for (const Node& argument : node.children().subspan(1, is_cast ? 1 : node.count - 1))
      VisitQuotedTypes(argument);
  }

  void VisitQuotedTypes(const Node& node) {
    if (node.kind == Kind::kString && node.string().find('.') != std::string_view::npos)
      VisitQuotedType(node);
    if (node.kind != Kind::kTuple && node.kind != Kind::kList && node.kind != Kind::kKeyword)
      return;
    for (const Node& item : node.children()) VisitQuotedTypes(item);
  }

  void NoteExports(const Node& target, const Node& value) {
    if (target.kind != Kind::kName || Spelling(target) != "__all__") return;
    syntax::Walk(value, [&](const Node& item) {
      if (item.kind == Kind::kString) exported_.push_back(item.string());
      return true;
    });
  }

  void Bind(const Node& target, uint32_t bound_at = 0) {
    if (target.kind == Kind::kName) {
      Declare(body_.scope, target, bound_at).is_rebound = true;
    } else if (target.kind == Kind::kAttribute || target.kind == Kind::kSubscript) {
      Visit(target);
    } else {
      for (const Node& item : target.children()) Bind(item, bound_at);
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
                            : Find(body_.scope->parent, name.symbol(), false);
      if (outer == nullptr) continue;
      outer->is_pinned = true;
      body_.scope->variables[name.symbol()] = outer;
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
      while (end < text.size() && (syntax::IsWordByte(text[end]) || text[end] == '.')) ++end;
      const std::string_view name = text.substr(begin, end - begin);
      if (is_quoted || name.empty() || name.starts_with('.') || name.ends_with('.')) continue;
      const std::string_view root = name.substr(0, name.find('.'));
      Use& use = AddUse(node, {offset + begin, offset + end}, root, tree_.Find(root));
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
  bool reflects_ = false;
  /// Each `name = use`.
  std::vector<std::pair<Use*, const Variable*>> aliases_;
};

Bindings::Bindings(const syntax::Tree& tree) : tree_(tree) { Collector(*this).Run(); }

}  // namespace tvmscript::migrate::host
