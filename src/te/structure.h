#pragma once

#include <algorithm>

#include "tvmscript/te/operation.h"

/// How an operation's loops nest.
namespace tvmscript::te {

template <class Items, class Item>
bool Contains(const Items& items, const Item& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

/// The operation's axes, then those that it reduces.
List<IterVar> AllAxes(const Operation& op);

/// All axes in groups, from the outside in: a range depends only on axes of earlier groups. There
/// is at least one group.
std::vector<List<IterVar>> AxisLevels(const Operation& op);

/// The operations that a scan runs for each row, in order: its updates, and whatever lies between
/// them and the states.
std::vector<Operation> StepOf(const Operation& scan);

}  // namespace tvmscript::te
