#include "game/reflect/outline.hpp"

#include <gtest/gtest.h>

namespace library {
const vitrine::TypeInfo& narrow_item_type();
const vitrine::TypeInfo& wide_item_type();

struct Item {
  float weight = 1;
};
}  // namespace library

namespace vitrine::test {

template <class Value>
const TypeInfo& local_tree() {
  struct Tree {
    std::vector<Tree> children;
    Value value;
  };
  return type_of<Tree>();
}

TEST(Layout, EachLibraryKeepsItsOwnIdeaOfAType) {
  EXPECT_EQ(library::narrow_item_type().name, library::wide_item_type().name);
  EXPECT_EQ(outline(library::narrow_item_type()), "weight: float @0");
  EXPECT_EQ(outline(library::wide_item_type()), "weight: double @0");
  EXPECT_TRUE(same_layout(library::narrow_item_type(), type_of<library::Item>()));
  EXPECT_FALSE(same_layout(library::wide_item_type(), type_of<library::Item>()));
}

TEST(Layout, OfRecursiveTypesIsComparedAllTheWayDown) {
  struct Tree {
    std::vector<Tree> children;
    int value;
  };
  EXPECT_NE(&type_of<Tree>(), &local_tree<int>());
  EXPECT_TRUE(same_layout(type_of<Tree>(), local_tree<int>()));
  EXPECT_FALSE(same_layout(type_of<Tree>(), local_tree<float>()));
}

}  // namespace vitrine::test
