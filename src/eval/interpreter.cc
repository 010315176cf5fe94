#include "interpreter.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "builtin.h"
#include "live/foreign.h"
#include "name_recording.h"
#include "python/python.h"
#include "relax/callee_mismatch.h"
#include "steps.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

/// An origin and its gap stay until the end.
constexpr uint64_t kStepsPerOrigin = 4;

const char* StackPosition() { return static_cast<const char*>(__builtin_frame_address(0)); }

}  // namespace

struct Interpreter::Quotation {
  explicit Quotation(std::string_view text)
      : source("", std::string(text)), tree(syntax::Parse(source)) {}
  Source source;
  syntax::Tree tree;
  const File* file = nullptr;
};

Interpreter::Interpreter(const syntax::Tree& tree, const Options& options, dialect::Version version)
    : options(options),
      version(version),
      is_dump(!IsLive(options) && IsDump(tree)),
      spellings_(tree.spellings().begin(), tree.spellings().end()),
      library_(std::make_unique<Library>(*this)),
      stack_start_(StackPosition()) {
  File& file = files_.emplace_back(File{&tree, std::vector<NameId>(spellings_.size())});
  std::iota(file.ids.begin(), file.ids.end(), 0);
  context.file = main_file_ = &file;
}

Interpreter::~Interpreter() {
  for (const std::shared_ptr<Scope>& scope : captured_) scope->Clear();
}

const File& Interpreter::AddFile(const syntax::Tree& tree) {
  File& file = files_.emplace_back(File{&tree, {}});
  for (const std::string_view spelling : tree.spellings()) file.ids.push_back(Id(spelling));
  return file;
}

const File& Interpreter::ParseExpression(std::string_view text) {
  auto found = quotations_.find(text);
  if (found == quotations_.end()) {
    // Its tree stays until the end.
    constexpr uint64_t kStepsPerTree = 64;
    if (!call_sites.empty()) Step(kStepsPerTree + text.size());
    auto quotation = std::make_unique<Quotation>(text);
    quotation->file = &AddFile(quotation->tree);
    const std::string_view key = quotation->source.text();
    found = quotations_.emplace(key, std::move(quotation)).first;
  }
  const syntax::Tree& tree = found->second->tree;
  if (!tree.diagnostics().empty() || tree.root().count != 1 ||
      tree.root()[0].kind != syntax::Kind::kExpression) {
    Fail(codes::kSyntaxError, "this string is not an expression");
  }
  return *found->second->file;
}

NameId Interpreter::Id(std::string_view spelling) {
  if (const std::optional<syntax::Symbol> symbol = main_file_->tree->Find(spelling)) return *symbol;
  if (const auto found = other_names_.find(spelling); found != other_names_.end())
    return found->second;
  const auto id = static_cast<NameId>(spellings_.size());
  other_names_.emplace(spellings_.emplace_back(texts_.emplace_back(spelling)), id);
  return id;
}

Value Interpreter::Lookup(NameId name) const {
  for (const Scope* scope = context.scope.get(); scope != nullptr; scope = scope->parent.get()) {
    if (const Value* value = scope->Find(name)) return *value;
    if (!scope->lazy) continue;
    if (Value value = scope->lazy->Find(name); value.is_bound()) return value;
  }
  return {};
}

void Interpreter::Bind(const Node& name, Value value) const {
  const Site site = names != nullptr ? RecordBinding(*this, name, value) : kNoSite;
  context.scope->Bind(Id(name), std::move(value), site);
}

Label Interpreter::At(Span span, std::string message) const {
  if (context.quoted_at != nullptr)
    return {context.quoted_at->source, context.quoted_at->span, std::move(message)};
  return {&context.file->tree->source(), span, std::move(message)};
}

Span Interpreter::OwnCall() const {
  const auto call = std::find_if(call_sites.rbegin(), call_sites.rend(), [&](const Label& site) {
    return site.source == &main_file_->tree->source();
  });
  return call != call_sites.rend() && context.quoted_at == nullptr ? call->span : Span();
}

Value Interpreter::Report(Code code, Span span, std::string message, std::vector<Label> related,
                          Fix fix) {
  if (context.is_host) {
    Value unknown = Unknown(span, std::move(message));
    NoteGap(unknown.origin());
    return unknown;
  }
  const Label place = At(span);
  if (reported_.emplace(place.source, place.span.begin, place.span.end, code.name()).second) {
    Diagnostic& diagnostic =
        diagnostics_.emplace_back(Diagnostic::At(code, *place.source, place.span, message));
    diagnostic.related = std::move(related);
    diagnostic.fix = std::move(fix);
    if (!call_sites.empty())
      diagnostic.related.push_back({call_sites[0].source, call_sites[0].span, "called from here"});
  }
  if (code != codes::kUnsupported) return StillUnknown();
  Value unknown = Unknown(span, std::move(message));
  NoteGap(unknown.origin());
  return unknown;
}

Value Interpreter::Report(const Error& error, Span span) {
  const bool has_place = !error.span().empty() && context.file == main_file_;
  if (error.code() == codes::kLimitExceeded)
    throw Error(error.code(), error.what(), error.span().empty() ? Own(span) : error.span());
  // A throw takes microseconds.
  constexpr uint64_t kStepsPerThrow = 64;
  if (MayRepeat(*this)) steps_ += kStepsPerThrow + std::strlen(error.what());
  if (error.code() == codes::kCalleeMismatch && has_place)
    return ReportCalleeMismatch(*this, error);
  return Report(error.code(), has_place ? error.span() : span, error.what());
}

Value Interpreter::Unknown(Span span, std::string why, std::string settable_name) {
  // The next step throws; not every caller could catch it here.
  if (MayRepeat(*this)) steps_ += kStepsPerOrigin + why.size() / kBytesPerStep;
  return Value::Unknown(
      origins_.emplace_back(Origin{At(span, std::move(why)), std::move(settable_name)}));
}

Value Interpreter::StillUnknown() {
  static const Origin kAccountedFor{{}, "", true};
  return Value::Unknown(kAccountedFor);
}

Value Interpreter::UnknownOf(std::span<const Value> operands) {
  const Origin* merged = nullptr;
  for (const Value& operand : operands) {
    CountScan(*this, operand);
    const Origin* origin = FindUnknown(operand);
    if (origin == nullptr || origin == merged || origin->reported) continue;
    if (merged != nullptr && MayRepeat(*this)) steps_ += kStepsPerOrigin;
    merged =
        merged == nullptr ? origin : &origins_.emplace_back(Origin{{}, "", false, merged, origin});
  }
  return merged != nullptr ? Value::Unknown(*merged) : StillUnknown();
}

void Interpreter::NoteGap(const Origin& origin) {
  if (context.is_host) {
    host_gaps = UnknownOf(std::array{host_gaps, Value::Unknown(origin)});
    return;
  }
  // Not recursive: a loop can chain millions of origins.
  for (std::vector<const Origin*> pending{&origin}; !pending.empty();) {
    const Origin& next = *pending.back();
    pending.pop_back();
    if (next.reported || !noted_.insert(&next).second) continue;
    if (next.left != nullptr) {
      pending.insert(pending.end(), {next.right, next.left});
    } else {
      gaps_.push_back({next.label, next.name});
    }
  }
}

std::vector<Gap> Interpreter::TakeGaps() {
  noted_.clear();
  std::set<std::tuple<const Source*, uint32_t, uint32_t>> places;
  std::erase_if(gaps_, [&](const Gap& gap) {
    return !places.emplace(gap.origin.source, gap.origin.span.begin, gap.origin.span.end).second;
  });
  return std::exchange(gaps_, {});
}

void Interpreter::Step(uint64_t count) {
  if (count > limits::kEvaluationSteps || (steps_ += count) > limits::kEvaluationSteps) {
    Fail(codes::kLimitExceeded, "reading this file takes more than {} steps",
         limits::kEvaluationSteps);
  }
}

Interpreter::Nested::Nested(Interpreter& interpreter, uint32_t levels)
    : interpreter_(interpreter), levels_(levels) {
  // Half of the stack is left for the deepest tree that one more call may hold.
  // The interpreter may have been made further down the stack than this call stands.
  const ptrdiff_t used = interpreter.stack_start_ - StackPosition();
  if (interpreter.depth_ + levels > limits::kCallDepth ||
      std::cmp_greater(used, limits::kStackBytes / 2)) {
    Fail(codes::kLimitExceeded, "calls are nested more than {} levels deep", limits::kCallDepth);
  }
  interpreter.depth_ += levels;
}

Value Interpreter::Keep(std::string text) {
  if (text.size() > limits::kComputedSize)
    Fail(codes::kLimitExceeded, "this string is longer than {} bytes", limits::kComputedSize);
  Step(text.size() / kBytesPerStep);
  return Value::Text(texts_.emplace_back(std::move(text)));
}

}  // namespace tvmscript::eval
