#include "printer.h"

#include <algorithm>

namespace tvmscript::print {

Printer::Printer(const Options& options)
    : options(options), version(options.version), out(options.indent) {
  for (const std::string* name :
       {&options.ir_prefix, &options.tir_prefix, &options.relax_prefix, &options.module_alias}) {
    if (!name->empty()) names.Reserve(*name);
  }
  frames_.emplace_back().statement_start = 0;
}

void Printer::Needs::Add(const Needs& later) {
  for (bool Needs::*need : {&Needs::ir, &Needs::tir, &Needs::relax, &Needs::type_params,
                            &Needs::omitted_metadata, &Needs::typing})
    this->*need = this->*need || later.*need;
  type_vars.insert(type_vars.end(), later.type_vars.begin(), later.type_vars.end());
}

std::vector<std::string_view> Printer::HiddenNames() const {
  std::vector<std::string_view> hidden;
  for (const std::string_view name : kBareNames) {
    // Only the header needs `TypeVar`, and no other variable stands there.
    const bool is_needed = name == "TypeVar" ? std::ranges::count(needs.type_vars, name) > 0
                                             : bare_names_.contains(name);
    if (is_needed && names.WasGiven(name)) hidden.push_back(name);
  }
  return hidden;
}

void Printer::Open(const ir::Object& owner, bool inline_body) {
  Frame& opened = frames_.emplace_back();
  opened.owner = &owner;
  opened.depth = out.depth() + (inline_body ? 0 : 1);
}

void Printer::BeginBody() {
  Frame& current = frame();
  if (current.depth != out.depth()) out << ':';
  out.set_depth(current.depth);
  out << current.prelude;
  current.statement_start = out.position();
}

void Printer::Close() {
  for (const ir::Var* var : frame().definitions) names.Release(*var);
  frames_.pop_back();
  out.set_depth(frame().depth);
}

void Printer::SetRoot(const ir::Object& root) {
  root_ = &root;
  root_frame_ = frames_.size() - 1;
  uses_.reset();
}

const VarUses& Printer::uses() { return uses_ ? *uses_ : uses_.emplace(*root_); }

Frame& Printer::HomeOf(const ir::Var& var) {
  size_t index = frames_.size() - 1;
  if (root_ == nullptr || root_frame_ > index) return frames_[index];
  while (index > root_frame_ && !uses().Encloses(*frames_[index].owner, var)) --index;
  // A branch that is one loop belongs to that loop's statement too, and lies further out.
  while (index > root_frame_ && frames_[index - 1].owner == frames_[index].owner) --index;
  return frames_[index];
}

std::string_view Printer::Define(const ir::Var& var, Frame& home) {
  if (const std::string_view name = names.Find(var); !name.empty()) return name;
  home.definitions.push_back(&var);
  return names.Define(var,
                      var.name.empty() && var.is_buffer() ? "buffer" : std::string_view(var.name));
}

void Printer::DefineAs(const ir::Var& var, std::string_view expression, Frame& home) {
  home.definitions.push_back(&var);
  names.DefineAs(var, expression);
}

void Printer::Declare(Frame& home, FunctionRef<void()> write) {
  const size_t start = out.position();
  const size_t depth = out.depth();
  out.set_depth(home.depth);
  out.Line();
  write();
  out.set_depth(depth);
  std::string line = out.Cut(start);
  if (!declares) return;
  if (home.statement_start) {
    out.Insert(*home.statement_start, std::move(line));
  } else {
    home.prelude += line;
  }
}

}  // namespace tvmscript::print
