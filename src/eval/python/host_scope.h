#pragma once

#include <optional>
#include <unordered_map>

#include "bindings.h"
#include "changes.h"
#include "python.h"

namespace tvmscript::eval {

/// The names of a module, class or function whose statements are not run. Each binding is
/// evaluated when it is first needed. What a name means depends on the moment, which moves; until
/// it does, the scope's own slots remember the answers.
class HostScope final : public LazyNames {
 public:
  /// The offsets between which the code may stand.
  using Moment = Span;
  static constexpr Moment kEnd{UINT32_MAX, UINT32_MAX};

  /// `owner` is a `kModule`, `kClass` or `kFunction`. The moment is its end.
  static std::shared_ptr<Scope> New(Interpreter& in, const File& file, const Node& owner,
                                    std::shared_ptr<Scope> parent);
  HostScope(Interpreter& in, const File& file, const Node& owner,
            const std::shared_ptr<Scope>& scope)
      : in_(in), file_(file), owner_(owner), scope_(scope) {}

  Value Find(NameId name) override;
  void List(std::vector<NameId>& names) const override;
  /// That of the last binding before the moment, or else of the first.
  [[nodiscard]] Site SiteOf(NameId name) const override;

  /// While it lives, a scope is current and stands at a moment.
  class Visit {
   public:
    Visit(HostScope& host, Moment moment);
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { host_.MoveTo(outer_); }

   private:
    HostScope& host_;
    Moment outer_;
    /// A class's body runs while the scope around it stands at the class.
    std::unique_ptr<Visit> around_;
    std::optional<Interpreter::Enter> enter_;
  };

 private:
  struct Entry {
    const Binding* binding = nullptr;
    Value value;
    bool is_evaluating = false;
  };
  enum class Reach : uint8_t { kNever, kMaybe, kSurely };

  [[nodiscard]] std::span<const Node> statements() const;
  void Index();
  void MoveTo(Moment moment);

  Value Resolve(NameId name, std::vector<Entry>& entries);
  std::vector<Entry*> Candidates(std::vector<Entry>& entries);
  /// For candidates that disagree: the condition that chooses, if `-D` can settle that.
  Value Undecided(const std::vector<Entry*>& candidates);
  Value FindInStars(NameId name);
  Reach Reaches(const Guard* guard);
  std::optional<bool> Runs(const Guard& guard);
  bool MayHaveChanged(const Binding& binding, const Value& value);

  Value ValueOf(Entry& entry);
  /// What `compute` gives, or unknown if that is IR for which something unknown was needed.
  Value Settled(FunctionRef<Value()> compute);
  Value Compute(const Binding& binding);
  Value ComputeAssigned(const Binding& binding);
  Value ComputeAfterLoop(const Binding& binding, const Node& loop);
  Value ComputeParameter(const Binding& binding);
  /// An unknown value for the binding's name, which `-D` can set. `why` follows the name.
  Value Unknown(const Binding& binding, std::string_view why);
  /// Whether `-D` can reach the names of this scope.
  [[nodiscard]] bool is_settable() const { return &file_ == &in_.main_file(); }

  Interpreter& in_;
  const File& file_;
  const Node& owner_;
  std::weak_ptr<Scope> scope_;
  Moment moment_ = kEnd;
  std::vector<NameId> remembered_;

  std::optional<Bindings> bindings_;
  std::optional<Changes> changes_;
  std::unordered_map<NameId, std::vector<Entry>> entries_;
  /// The right-hand sides, conditions and loops that have been evaluated.
  std::unordered_map<const Node*, Value> values_;
  bool is_in_stars_ = false;
  bool is_in_callee_ = false;
  bool is_in_own_state_ = false;
};

}  // namespace tvmscript::eval
