#include <vitrine/runtime_type.hpp>

#include "game/reflect/outline.hpp"
#include "support/exceptions.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <mutex>
#include <stdexcept>

namespace vitrine::test {
namespace {

// One object of a run-time type.
class Instance {
 public:
  explicit Instance(const TypeInfo& type) : type_(type) { type.operations.construct(type, bytes_); }
  Instance(const Instance& other) : type_(other.type_) {
    type_.operations.copy(type_, bytes_, other.bytes_);
  }
  Instance(Instance&& other) : type_(other.type_) {
    type_.operations.move(type_, bytes_, other.bytes_);
  }
  ~Instance() {
    if (type_.operations.destroy) type_.operations.destroy(type_, bytes_, 1);
  }

  void* address() { return bytes_; }
  std::size_t size() { return type_.operations.size(type_, bytes_); }
  void resize(std::size_t count) { type_.operations.resize(type_, bytes_, count); }
  template <class T>
  T* elements() {
    return static_cast<T*>(type_.operations.data(type_, bytes_));
  }
  template <class T>
  T& field(std::size_t index) {
    return *reinterpret_cast<T*>(bytes_ + type_.fields[index].offset);
  }

 private:
  const TypeInfo& type_;
  alignas(128) std::byte bytes_[256];
};

struct Unit {
  char team;
  double speed;
  std::string name;
};
struct alignas(128) Wide {
  std::shared_ptr<int> shared;
};

struct Fragile {
  static inline int alive = 0;
  Fragile() {
    if (alive == 3) vitrine::test::throw_exception(std::runtime_error("full"));
    ++alive;
  }
  Fragile(Fragile&&) noexcept { ++alive; }
  ~Fragile() { --alive; }
};

std::string refusal(const Result<RuntimeType>& result) {
  return result ? "accepted" : result.error().message;
}

}  // namespace

TEST(RuntimeType, IsLaidOutLikeTheSameStruct) {
  auto unit = RuntimeType::structure(type_of<Unit>().name, {{"team", &type_of<char>()},
                                                            {"speed", &type_of<double>()},
                                                            {"name", &type_of<std::string>()}});
  EXPECT_TRUE(same_layout(unit->info(), type_of<Unit>()));
  EXPECT_TRUE(RuntimeType::structure("Tag", {})->info().empty);
  EXPECT_TRUE(
      same_layout(RuntimeType::array(type_of<int>(), 3)->info(), type_of<std::array<int, 3>>()));
}

TEST(RuntimeType, NestsAndHasHints) {
  auto mood = RuntimeType::enumeration("Mood", {{"calm", 0}, {"angry", 1}});
  auto path = RuntimeType::vector(type_of<Entity>());
  auto guard = RuntimeType::structure("Guard", {{"mood", &mood->info()},
                                                {"reach", &type_of<float>(), {.unit = "m"}},
                                                {"path", &path->info()}});
  ASSERT_TRUE(guard) << guard.error().message;
  EXPECT_EQ(outline(guard->info()),
            "mood: Mood @0, reach: float @4, path: std::vector<vitrine::Entity> @8");
  EXPECT_EQ(outline(mood->info()), "calm = 0, angry = 1");
  EXPECT_EQ(guard->info().fields[1].hints.unit, "m");
}

TEST(RuntimeType, OwnsItsTextsAndKeepsItsAddress) {
  std::string text(40, 'a');
  RuntimeType first = *RuntimeType::structure(text, {{text, &type_of<int>(), {.tooltip = text}}});
  const TypeInfo* info = &first.info();
  const RuntimeType second = std::move(first);
  text.assign(40, 'b');
  EXPECT_EQ(&second.info(), info);
  for (const auto kept : {info->name, info->fields[0].name, info->fields[0].hints.tooltip}) {
    EXPECT_EQ(kept, std::string(40, 'a'));
  }
}

TEST(RuntimeType, StructuresConstructCopyMoveAndDestroyTheirFields) {
  using Shared = std::shared_ptr<int>;
  auto type =
      RuntimeType::structure("Loot", {{"owner", &type_of<Entity>()}, {"gold", &type_of<Shared>()}});
  const Shared gold = std::make_shared<int>();
  {
    Instance first(type->info());
    EXPECT_FALSE(first.field<Entity>(0));
    first.field<Shared>(1) = gold;
    Instance copy = first;
    const Instance moved = std::move(copy);
    EXPECT_EQ(gold.use_count(), 3);
  }
  EXPECT_EQ(gold.use_count(), 1);
}

TEST(RuntimeType, VectorsGrowAlignedAndShrink) {
  auto type = RuntimeType::vector(type_of<Wide>());
  const auto shared = std::make_shared<int>();
  Instance vector(type->info());
  for (std::size_t count = 1; count <= 20; ++count) {
    vector.resize(count);
    vector.elements<Wide>()[count - 1].shared = shared;
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(vector.elements<Wide>()) % 128, 0U);
  }
  EXPECT_EQ(heap_bytes(type->info(), vector.address()), 32 * sizeof(Wide));
  EXPECT_EQ(Instance(vector).size(), 20U);
  vector.resize(5);
  EXPECT_EQ(shared.use_count(), 6);
}

TEST(RuntimeType, OptionalsHoldNoneOrOne) {
  auto type = RuntimeType::optional(type_of<std::string>());
  Instance optional(type->info());
  EXPECT_EQ(Instance(optional).size(), 0U);
  optional.resize(1);
  optional.elements<std::string>()->assign(50, 'x');
  EXPECT_EQ(*Instance(optional).elements<std::string>(), std::string(50, 'x'));
  optional.resize(0);
  EXPECT_EQ(optional.size(), 0U);
}

TEST(RuntimeType, AThrowingConstructorLeavesNothingBehind) {
  SKIP_WITHOUT_EXCEPTIONS();
  auto type = RuntimeType::array(type_of<Fragile>(), 5);
  EXPECT_THROW(Instance{type->info()}, std::runtime_error);
  EXPECT_EQ(Fragile::alive, 0);
  EXPECT_EQ(type->info().operations.copy, nullptr);
}

TEST(RuntimeType, BadDefinitionsAreRefusedWithTheCause) {
  const TypeInfo* number = &type_of<int>();
  const std::string start = "cannot define the type \"A\": ";
  EXPECT_EQ(refusal(RuntimeType::structure("", {})),
            "cannot define the type \"\": its name is empty");
  EXPECT_EQ(refusal(RuntimeType::structure("A", {{"x", number}, {"x", number}})),
            start + "the field name \"x\" is used twice");
  EXPECT_EQ(refusal(RuntimeType::structure("A", {{"a.b", number}})),
            start + "the field name \"a.b\" is not an identifier");
  EXPECT_EQ(refusal(RuntimeType::structure("A", {{"x", nullptr}})),
            start + "the field \"x\" has no type");
  EXPECT_EQ(refusal(RuntimeType::structure("A", {{"x", &type_of<std::mutex>()}})),
            start + "the field \"x\" is a std::mutex, which cannot be moved");
  EXPECT_EQ(refusal(RuntimeType::structure("A", {{"x", number, {.min = 2, .max = 1}}})),
            start + "the field \"x\" has a minimum above its maximum");
  EXPECT_EQ(refusal(RuntimeType::enumeration("A", {{"big", 256}}, Kind::uint8)),
            start + "big = 256 does not fit in unsigned char");
  EXPECT_EQ(refusal(RuntimeType::enumeration("A", {}, Kind::float32)),
            start + "its underlying kind is not an integer");
  EXPECT_TRUE(refusal(RuntimeType::array(*number, 0)).ends_with("it has no elements"));
  EXPECT_TRUE(
      refusal(RuntimeType::array(*number, SIZE_MAX / 2)).ends_with("larger than 1073741824 bytes"));
}

}  // namespace vitrine::test
