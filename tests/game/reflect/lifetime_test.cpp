#include <vitrine/reflect.hpp>

#include <gtest/gtest.h>

#include <any>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

namespace owners {

using Items = std::vector<std::unique_ptr<int>>;
struct Bag {
  Items items;
};
struct Shelf {
  std::map<int, Bag> bags;
  std::optional<Bag> spare;
  std::array<Bag, 2> pair;
};
struct Queue {
  std::deque<std::unique_ptr<int>> items;
};
struct Stuck {
  ~Stuck() {}
  Items items;
};
class HiddenBag {
  Items items_;
};
struct DerivedBag : Bag {
  int more;
};
class HiddenName {
  std::string name_;
};
class TrustedName {
  std::string name_;
};
class Legacy {
 public:
  ~Legacy() {}

 private:
  std::string name_;
};
struct Named {
  std::string name;
  std::function<void()> call;
  std::any any;
  std::shared_ptr<Bag> bag;
};
struct Unassignable {
  const std::string name;
};
struct Undefined;
class Indestructible {
  ~Indestructible() = default;
};
struct Defaults {
  int count = 7;
  vitrine::Entity owner;
};
struct Padded {
  char tag;
  int value;
};
struct Flags {
  unsigned char low : 3;
};
struct Branch {
  std::vector<Branch> children;
  std::string label;
};
struct Raced {
  std::vector<Raced> children;
  double weight;
};

}  // namespace owners

template <>
inline constexpr bool vitrine::enable_copy<owners::TrustedName> = true;

namespace vitrine::test {

template <class T>
std::string abilities() {
  const TypeOperations& operations = type_of<T>().operations;
  return std::string(operations.construct ? "construct " : "") + (operations.copy ? "copy " : "") +
         (operations.move ? "move " : "") + (operations.destroy ? "destroy " : "");
}

TEST(Lifetime, ACopyThatWouldNotCompileIsLeftOut) {
  EXPECT_EQ(abilities<owners::Bag>(), "construct move destroy ");
  EXPECT_EQ(abilities<owners::Shelf>(), "construct move destroy ");
  EXPECT_EQ(abilities<owners::Queue>(), "construct move destroy ");
  EXPECT_EQ(abilities<owners::HiddenBag>(), "construct move destroy ");
  EXPECT_EQ(abilities<owners::DerivedBag>(), "construct move destroy ");
  EXPECT_EQ(abilities<owners::Bag[2]>(), "construct move destroy ");
  EXPECT_EQ(abilities<owners::Stuck>(), "construct destroy ");
  // A vector grows by copying, unless the standard library's deque moves without throwing.
  EXPECT_EQ(type_of<std::vector<owners::Queue>>().operations.resize != nullptr,
            std::is_nothrow_move_constructible_v<owners::Queue>);
}

TEST(Lifetime, ACopyIsOfferedWhereItIsKnownToCompile) {
  EXPECT_EQ(abilities<owners::Named>(), "construct copy move destroy ");
  EXPECT_EQ(abilities<owners::Legacy>(), "construct copy move destroy ");
  EXPECT_EQ(abilities<owners::TrustedName>(), "construct copy move destroy ");
  EXPECT_EQ(abilities<owners::Unassignable>(), "construct copy move destroy ");
  EXPECT_EQ(abilities<owners::HiddenName>(), detail::sees_class_members
                                                 ? "construct copy move destroy "
                                                 : "construct move destroy ");
}

TEST(Lifetime, ImmovableTypesAreNotTrivial) {
  EXPECT_FALSE(type_of<std::mutex>().trivial);
  EXPECT_EQ(type_of<std::mutex>().operations.move, nullptr);
  EXPECT_EQ(abilities<owners::Indestructible>(), "");
  EXPECT_EQ(abilities<std::unique_ptr<owners::Undefined>>(), "");
}

TEST(Lifetime, ConstructingAppliesDefaultValues) {
  const TypeInfo& type = type_of<owners::Defaults>();
  owners::Defaults object{0, Entity(1, 2)};
  type.operations.construct(type, &object);
  EXPECT_TRUE(type.trivial);
  EXPECT_EQ(object.count, 7);
  EXPECT_FALSE(object.owner);
}

TEST(Lifetime, ArraysAreCopiedMovedAndDestroyedByElement) {
  using Pair = std::shared_ptr<int>[2];
  const TypeInfo& type = type_of<Pair>();
  const auto shared = std::make_shared<int>();
  Pair source{shared, shared};
  alignas(Pair) std::byte targets[2 * sizeof(Pair)];
  type.operations.copy(type, targets, &source);
  type.operations.move(type, targets + sizeof(Pair), &source);
  EXPECT_EQ(source[1], nullptr);
  EXPECT_EQ(shared.use_count(), 5);
  type.operations.destroy(type, targets, 2);
  EXPECT_EQ(shared.use_count(), 1);
}

TEST(Lifetime, ContainersAreReadAndResized) {
  std::vector<int> vector{1};
  const TypeInfo& vector_type = type_of<std::vector<int>>();
  vector_type.operations.resize(vector_type, &vector, 3);
  EXPECT_EQ(vector, (std::vector{1, 0, 0}));
  EXPECT_EQ(vector_type.operations.size(vector_type, &vector), 3U);
  EXPECT_EQ(vector_type.operations.data(vector_type, &vector), vector.data());

  std::optional<std::string> optional;
  const TypeInfo& optional_type = type_of<std::optional<std::string>>();
  optional_type.operations.resize(optional_type, &optional, 1);
  EXPECT_EQ(optional, "");
  EXPECT_EQ(optional_type.operations.data(optional_type, &optional), &*optional);
  optional_type.operations.resize(optional_type, &optional, 0);
  EXPECT_EQ(optional_type.operations.size(optional_type, &optional), 0U);
}

template <class T>
std::vector<int> value_bits() {
  const TypeInfo& type = type_of<T>();
  if (!type.operations.clear_padding) return {};
  alignas(T) unsigned char bytes[sizeof(T)];
  std::memset(bytes, 0xff, sizeof(T));
  type.operations.clear_padding(type, bytes);
  return {bytes, bytes + sizeof(T)};
}

TEST(Lifetime, PaddingIsKnownButNotBesideAddresses) {
  EXPECT_EQ(value_bits<owners::Padded>(), (std::vector{255, 0, 0, 0, 255, 255, 255, 255}));
  EXPECT_TRUE(value_bits<std::string_view>().empty());
  EXPECT_TRUE(value_bits<std::reference_wrapper<int>>().empty());
  EXPECT_TRUE(value_bits<int*>().empty());
#if defined(__GNUC__) && !defined(__clang__)
  EXPECT_EQ(value_bits<owners::Flags>(), std::vector{7});
#endif
}

TEST(HeapBytes, CountsStringsAndVectorsAllTheWayDown) {
  owners::Branch root{{}, "short"};
  EXPECT_EQ(heap_bytes(type_of<owners::Branch>(), &root), 0U);
  root.children.reserve(4);
  root.children.push_back({{}, std::string(100, 'x')});
  EXPECT_EQ(heap_bytes(type_of<owners::Branch>(), &root),
            4 * sizeof(owners::Branch) + root.children[0].label.capacity() + 1);
}

TEST(TypeOf, IsWholeOnEveryThreadThatAsksFirst) {
  std::size_t field_counts[4] = {};
  std::vector<std::thread> threads;
  for (std::size_t i = 0; i < 4; ++i) {
    threads.emplace_back([&field_counts, i] {
      const TypeInfo& type =
          i % 2 ? type_of<owners::Raced>() : *type_of<std::vector<owners::Raced>>().element;
      field_counts[i] = type.fields.size();
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const std::size_t count : field_counts) EXPECT_EQ(count, 2U);
}

}  // namespace vitrine::test
