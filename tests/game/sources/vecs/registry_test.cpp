#include "VECS.h"

#include <gtest/gtest.h>

#include <memory>

namespace vecs::test {

using Numbers = std::set<std::size_t>;

TEST(VecsRegistry, InsertsLvaluesAndRvaluesOfAnyType) {
  struct Local {
    int* target;
  };
  Registry registry;
  int number = 5;
  const std::string name = "orc";
  const Handle handle =
      registry.Insert(number, name, Local{&number}, std::make_unique<int>(7), 'c');
  EXPECT_EQ(registry.Get<int>(handle), 5);
  EXPECT_EQ(registry.Get<std::string>(handle), name);
  EXPECT_EQ(registry.Get<Local>(handle).target, &number);
  EXPECT_EQ(*registry.Get<std::unique_ptr<int>&>(handle)(), 7);
}

TEST(VecsRegistry, AfterClearNoOldHandleExists) {
  Registry registry;
  const Handle first = registry.Insert(1);
  const Handle second = registry.Insert(2.0);
  EXPECT_EQ(registry.Size(), 2U);
  registry.Clear();
  EXPECT_EQ(registry.Size(), 0U);
  registry.Insert(3);
  registry.Insert(4);
  EXPECT_FALSE(registry.Exists(first));
  EXPECT_FALSE(registry.Exists(second));
}

TEST(VecsRegistry, HasTakesTypesTypeNumbersAndTags) {
  Registry registry;
  const Handle handle = registry.Insert(1);
  registry.AddTags(handle, 47);
  EXPECT_TRUE(registry.Has<int>(handle));
  EXPECT_TRUE(registry.Has<int&>(handle));
  EXPECT_FALSE(registry.Has<float>(handle));
  EXPECT_TRUE(registry.Has<Handle>(handle));
  EXPECT_TRUE(registry.Has(handle, Type<int>()));
  EXPECT_TRUE(registry.Has(handle, Type<Handle>()));
  EXPECT_FALSE(registry.Has(handle, Type<float>()));
  EXPECT_TRUE(registry.Has(handle, 47));
  EXPECT_FALSE(registry.Has(handle, 48));
}

TEST(VecsRegistry, EachTypeHasANumberOfItsOwn) {
  const std::size_t first = [] {
    struct Same {};
    return Type<Same>();
  }();
  const std::size_t second = [] {
    struct Same {};
    return Type<Same>();
  }();
  EXPECT_NE(first, second);
  EXPECT_NE(Type<int>(), Type<float>());
  EXPECT_EQ(Type<int>(), Type<int&>());
  EXPECT_EQ(Type<int>(), Type<const int&>());
}

TEST(VecsRegistry, TypesListsComponentsTagsAndTheHandle) {
  struct NeverAsked {
    int value;
  };
  Registry registry;
  const Handle handle = registry.Insert(1, NeverAsked{});
  registry.AddTags(handle, 3);
  const Numbers types = registry.Types(handle);
  EXPECT_EQ(types, (Numbers{Type<int>(), Type<NeverAsked>(), 3, Type<Handle>()}));
  EXPECT_TRUE(registry.Has(handle, Type<NeverAsked>()));
}

TEST(VecsRegistry, GetGivesACopyOrARef) {
  Registry registry;
  const Handle handle = registry.Insert(1, 2.0F);
  static_assert(std::is_same_v<decltype(registry.Get<int>(handle)), int>);
  static_assert(std::is_same_v<decltype(registry.Get<int&>(handle)), Registry::Ref<int>>);
  static_assert(
      std::is_same_v<decltype(registry.Get<int, float&>(handle)), std::tuple<int, Ref<float>>>);
  auto [copy, ref] = registry.Get<int, float&>(handle);
  copy = 10;
  ref = 20.0F;
  EXPECT_EQ((registry.Get<int, float>(handle)), std::tuple(1, 20.0F));
}

TEST(VecsRegistry, GetAddsWhatIsMissing) {
  Registry registry;
  const Handle handle = registry.Insert(1);
  EXPECT_EQ(registry.Get<double>(handle), 0.0);
  EXPECT_TRUE(registry.Has<double>(handle));
  auto [number, text, letter] = registry.Get<int&, std::string&, char>(handle);
  EXPECT_EQ(number(), 1);
  EXPECT_EQ(text(), "");
  EXPECT_EQ(letter, '\0');
  EXPECT_EQ(registry.Types(handle).size(), 5U);
}

TEST(VecsRegistry, GetSaysWhyItCannot) {
  struct NeedsValue {
    explicit NeedsValue(int) {}
  };
  Registry registry;
  const Handle handle = registry.Insert(1);
  EXPECT_DEATH(registry.Get<NeedsValue>(handle), "vitrine: get<NeedsValue>: entity #0 has no");
  registry.Erase(handle);
  EXPECT_DEATH(registry.Get<int>(handle), "vitrine: get<int>: entity #0 is not alive");
}

TEST(VecsRegistry, PutOverwritesAndAdds) {
  Registry registry;
  const Handle handle = registry.Insert(1);
  registry.Put(handle, 2, 3.0F);
  EXPECT_EQ((registry.Get<int, float>(handle)), std::tuple(2, 3.0F));
  std::tuple values{4, std::string("five")};
  registry.Put(handle, values);
  EXPECT_EQ((registry.Get<int, std::string>(handle)), values);
  registry.Put(handle, std::tuple{6.0});
  EXPECT_EQ(registry.Get<double>(handle), 6.0);
}

TEST(VecsRegistry, ErasesComponentsOrTheEntity) {
  Registry registry;
  const Handle handle = registry.Insert(1, 2.0F, 'c');
  registry.Erase<int, float>(handle);
  EXPECT_EQ(registry.Types(handle), (Numbers{Type<char>(), Type<Handle>()}));
  registry.Erase<char>(handle);
  EXPECT_TRUE(registry.Exists(handle));
  EXPECT_EQ(registry.Size(), 1U);
  registry.Erase(handle);
  EXPECT_FALSE(registry.Exists(handle));
  EXPECT_EQ(registry.Size(), 0U);
}

TEST(VecsRegistry, TagsAreAnyNumbersSinglyOrInAVector) {
  Registry registry;
  const Handle handle = registry.Insert(1);
  registry.AddTags(handle, 0, std::size_t{1} << 40, SIZE_MAX);
  registry.AddTags(handle, std::vector<std::size_t>{5, 6, 7});
  registry.EraseTags(handle, 5, 99);
  registry.EraseTags(handle, std::vector<std::size_t>{6});
  EXPECT_EQ(registry.Types(handle),
            (Numbers{0, 7, std::size_t{1} << 40, SIZE_MAX, Type<int>(), Type<Handle>()}));
}

TEST(VecsRegistry, PrintsValidatesSwapsAndLendsAMutex) {
  Registry registry;
  const Handle handle = registry.Insert(1);
  registry.AddTags(handle, 47);
  testing::internal::CaptureStdout();
  registry.Print();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "Entities: 1\n{0, 0, 0}  int: 1  tag(47)\n");
  registry.Validate();
  EXPECT_TRUE(registry.Swap(handle, registry.Insert(2)));
  std::shared_mutex& mutex = registry.GetMutex();
  const std::lock_guard lock(mutex);
  EXPECT_EQ(registry.Get<int>(handle), 1);
}

TEST(VecsRegistry, WritesTheConsolesJsonAndFigures) {
  struct Health {
    int hp;
    std::string to_string() const { return std::to_string(hp) + " \"hp\""; }
  };
  Registry registry;
  EXPECT_TRUE(registry.GetSnapshot().starts_with(
      R"({"cmd":"snapshot","entities":0,"archetypes":[],"gst1":)"));
  EXPECT_EQ(registry.GetAvgComp(), 0);
  registry.Insert(1.5F);
  registry.Insert(2.0F, Health{20});
  const std::string json = registry.GetSnapshot();
  for (const char* part :
       {R"("entities":2,)", R"({"name":"float","id":)", R"({"name":"struct Health","id":)",
        R"({"index":0,"version":0,"stgindex":0,"value":0,"values":[1.500000,"<unknown>"]})",
        R"("20 \"hp\"")"}) {
    EXPECT_NE(json.find(part), std::string::npos) << part << " is not in " << json;
  }
  EXPECT_EQ(registry.GetAvgComp(), 2.5F);
  EXPECT_EQ(registry.GetEstSize(), 2 * sizeof(Handle) + 2 * sizeof(float) + sizeof(Health));
}

TEST(VecsRegistry, SharesItsEntitiesWithItsWorld) {
  Registry registry;
  const Handle old_style = registry.Insert(1);
  const Handle new_style = registry.GetWorld().spawn(2);
  registry.GetWorld().query<int>().each([](int& number) { number *= 10; });
  EXPECT_EQ(registry.GetWorld().get<int>(old_style.GetEntity()), 10);
  EXPECT_EQ(registry.Get<int>(new_style), 20);
}

}  // namespace vecs::test
