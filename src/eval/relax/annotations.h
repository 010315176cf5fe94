#pragma once

#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "eval/interpreter.h"

namespace tvmscript::eval {

/// The type that an annotation stands for. A mistake is reported, and gives the unknown type.
ir::Ref<ir::Type> ReadAnnotation(Interpreter& in, const Node& annotation);

/// A dump repeats a few annotations thousands of times. This builds each once, by its text.
class AnnotationCache {
 public:
  ir::Ref<ir::Type> Read(Interpreter& in, const Node& annotation);
  /// To be called when `name` gets a new meaning.
  void Forget(NameId name) {
    if (mentioned_.contains(name)) *this = {};
  }

 private:
  /// Notes the names below `node`. False if more may hide in a size that is quoted.
  bool NoteNames(const Interpreter& in, const Node& node);

  std::unordered_map<std::string_view, ir::Ref<ir::Type>> types_;
  std::unordered_set<NameId> mentioned_;
};

}  // namespace tvmscript::eval
