#include <fmt/format.h>

#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "sharing.h"
#include "tvmscript/base/list_index.h"
#include "tvmscript/ir/expr.h"
#include "tvmscript/ir/plain_field.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/ir/value.h"

namespace tvmscript::ir {
namespace {

std::string DescribeNode(const Object* node) {
  if (node == nullptr) return "None";
  if (const auto* var = node->As<Var>()) return fmt::format("`{}`", var->name);
  return std::string(KindName(node->kind()));
}

class Comparison {
 public:
  /// Describing a mismatch costs time, so `mismatch` may be null.
  explicit Comparison(Mismatch* mismatch) : mismatch_(mismatch) {}

  /// Where `defining`, two variables that have no partner yet become each other's.
  bool Equal(const Object* left, const Object* right, bool defining) {
    if (left == nullptr || right == nullptr) return left == right || DifferentNodes(left, right);
    if (left == right && partners_.empty() && !defining) return true;
    if (left->kind() != right->kind()) return DifferentNodes(left, right);
    if (left->Is<Var>()) return EqualVars(*left, *right, defining);
    if (left->Is<Map>()) return EqualMaps(left->To<Map>(), right->To<Map>(), defining);
    if (left->Is<UnknownExpr>() || left->kind() == Kind::kUnknownStmt ||
        left->kind() == Kind::kPackedFunc) {
      return left == right || DifferentNodes(left, right);
    }
    ++steps_;
    return MayRecur(*left) || MayRecur(*right) ? EqualShared(*left, *right, defining)
                                               : EqualFields(*left, *right, defining);
  }

 private:
  /// An answer holds until another pair of variables is made.
  bool EqualShared(const Object& left, const Object& right, bool defining) {
    const Question question{&left, &right, defining, partners_.size()};
    if (affirmed_.contains(question)) return true;
    const uint64_t first_step = steps_;
    if (!EqualFields(left, right, defining)) return false;
    if (steps_ - first_step > kStepsWorthSaving) affirmed_.insert(question);
    return true;
  }

  bool EqualVars(const Object& left, const Object& right, bool defining) {
    if (const auto partner = partners_.find(&left); partner != partners_.end()) {
      return partner->second == &right || DifferentNodes(&left, &right);
    }
    if (taken_.contains(&right)) return DifferentNodes(&left, &right);
    if (!defining) return &left == &right || DifferentNodes(&left, &right);
    partners_.emplace(&left, &right);
    taken_.insert(&right);
    return EqualFields(left, right, true);
  }

  bool EqualMaps(const Map& left, const Map& right, bool defining) {
    if (left.size() != right.size()) {
      return Differ(&left, &right,
                    [&] { return fmt::format("{} keys vs {}", left.size(), right.size()); });
    }
    const ListIndex<std::string_view> index;
    for (size_t i = 0; i < left.size(); ++i) {
      const std::string& key = left.keys[i]->value;
      const size_t other = index.Find(
          right.keys, key, [](const auto& known) -> std::string_view { return known->value; });
      const bool equal = other < right.size()
                             ? Equal(left.values[i].get(), right.values[other].get(), defining)
                             : Differ(&left, &right, [] { return "present vs absent"; });
      if (!equal) return Under([&] { return fmt::format("[{:?}]", key); });
    }
    return true;
  }

  bool EqualFields(const Object& left, const Object& right, bool defining) {
    for (const FieldInfo& field : FieldsOf(left.kind())) {
      if (field.essential() &&
          !EqualField(field, left, right, defining || field.role == FieldRole::kBinder)) {
        return Under([&] { return fmt::format(".{}", field.name); });
      }
    }
    return true;
  }

  bool EqualField(const FieldInfo& field, const Object& left, const Object& right, bool defining) {
    if (!SamePlainField(field, left, right)) {
      return Differ(&left, &right, [&] {
        return DescribeField(field, left) + " vs " + DescribeField(field, right);
      });
    }
    for (size_t i = 0, count = field.ChildCount(left); i < count; ++i) {
      if (Equal(field.Child(left, i), field.Child(right, i), defining)) continue;
      return field.type == FieldType::kNodes && Under([&] { return fmt::format("[{}]", i); });
    }
    return true;
  }

  bool DifferentNodes(const Object* left, const Object* right) {
    return Differ(left, right, [&] { return DescribeNode(left) + " vs " + DescribeNode(right); });
  }

  bool Differ(const Object* left, const Object* right, const auto& describe) {
    if (mismatch_ != nullptr) *mismatch_ = {"", describe(), left, right};
    return false;
  }

  /// Adds a step to the front of the path, on the way out of a mismatch.
  bool Under(const auto& step) {
    if (mismatch_ != nullptr) mismatch_->path.insert(0, step());
    return false;
  }

  using Question = std::tuple<const Object*, const Object*, bool, size_t>;

  Mismatch* mismatch_;
  uint64_t steps_ = 0;
  std::set<Question> affirmed_;
  std::unordered_map<const Object*, const Object*> partners_;
  std::unordered_set<const Object*> taken_;
};

}  // namespace

bool StructuralEqual(const Object& left, const Object& right, FreeVars free) {
  return &left == &right || Comparison(nullptr).Equal(&left, &right, free == FreeVars::kByPosition);
}

std::optional<Mismatch> FirstMismatch(const Object& left, const Object& right, FreeVars free) {
  Mismatch mismatch;
  if (Comparison(&mismatch).Equal(&left, &right, free == FreeVars::kByPosition))
    return std::nullopt;
  if (mismatch.path.starts_with('.')) mismatch.path.erase(0, 1);
  return mismatch;
}

}  // namespace tvmscript::ir
