#include "editor/model/catalog.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <optional>

#include "game/reflect/scratch_object.hpp"
#include "project/document/fields.hpp"
#include "project/host_link/message.hpp"

namespace vitrine::editing {
namespace orchard {

enum class Season : std::uint8_t { spring, autumn };

struct Fruit {
  char grade = 'a';
  std::optional<Season> ripe = Season::autumn;
};

struct Branch {
  std::string name = "trunk";
  std::vector<Branch> twigs;
  const int* address = nullptr;
  std::array<Fruit, 2> fruit;
};

void vitrine_describe(Description<Branch>& type) {
  type.hints(&Branch::name, {.tooltip = "As on its label", .renamed_from = "label"});
}

struct Tree {
  std::vector<Branch> branches;
};

}  // namespace orchard

namespace {

TEST(Catalog, TypesCrossTheLinkWithoutWhatTextCannotHold) {
  TypeLister lister;
  lister.add({.name = "Branch", .type = &type_of<orchard::Branch>()}, "Branch");
  lister.add({.name = "Tree", .type = &type_of<orchard::Tree>()}, "Tree");
  host_link::Message message = host_link::pack(lister.list());
  TypeList list;
  ASSERT_TRUE(host_link::unpack(message, type_of<TypeList>(), &list));
  EXPECT_EQ(list.types, lister.list().types);

  const Catalog catalog(list);
  ASSERT_EQ(catalog.components().size(), 2U);
  const TypeInfo& branch = *catalog.find("Branch")->type;
  ASSERT_THAT(value::names_of(branch.fields), testing::ElementsAre("name", "fruit"));
  EXPECT_EQ(branch.fields[0].hints.tooltip, "As on its label");
  EXPECT_EQ(branch.fields[0].hints.renamed_from, "label");
  document::FieldContext none;
  EXPECT_EQ(value_text({branch, reflect::ScratchObject(branch).get()}, none),
            R"({name = "trunk", fruit = [{grade = "a", ripe = autumn}, )"
            R"({grade = "a", ripe = autumn}]})");
  ASSERT_EQ(catalog.find("Tree")->type->fields.size(), 1U);
  EXPECT_EQ(catalog.find("Tree")->type->fields[0].type->element, &branch);

  message.pop_back();
  EXPECT_FALSE(host_link::unpack(message, type_of<TypeList>(), &list));
}

}  // namespace
}  // namespace vitrine::editing
