#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tvmscript/library/node.h"

/// Functions as values, so that C++ and Python can call each other's.
namespace tvmscript {

using FunctionBody = std::function<Node(std::span<const Node>)>;

Node MakeFunction(FunctionBody body);
const FunctionBody& BodyOf(const Node& function);
/// What the body throws passes through.
Node Invoke(const Node& function, const std::vector<Node>& arguments = {});

// One table of functions by name serves the whole process. Threads may share it.

/// Throws if the name is taken, unless `override` is set.
void RegisterFunction(std::string name, Node function, bool override = false);
/// None if there is none.
Node FindGlobalFunction(std::string_view name);
/// Throws if there is none.
Node GetGlobalFunction(std::string_view name);
/// Returns whether there was one.
bool RemoveGlobalFunction(std::string_view name);
/// Sorted.
std::vector<std::string> GlobalFunctionNames();

}  // namespace tvmscript
