#include "tvmscript/base/list_index.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace tvmscript {
namespace {

TEST(ListIndex, FindsWhatASearchFinds) {
  std::minstd_rand random(1);
  std::vector<size_t> items;
  ListIndex<size_t> index;
  for (int round = 0; round < 5000; ++round) {
    const size_t position = random() % (items.size() + 1);
    if (round % 200 == 0) {
      items.resize(position);
      index.ChangedFrom(position);
    } else if (round % 20 == 0) {
      items.insert(items.begin() + static_cast<ptrdiff_t>(position), random() % 300);
      index.ChangedFrom(position);
    } else {
      items.push_back(random() % 300);
    }
    const size_t key = random() % 300;
    ASSERT_EQ(index.Find(items, key), std::ranges::find(items, key) - items.begin());
  }
}

}  // namespace
}  // namespace tvmscript
