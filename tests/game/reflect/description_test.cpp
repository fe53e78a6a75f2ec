#include "game/reflect/outline.hpp"

#include <gtest/gtest.h>

namespace described {

struct Health {
  int hp;
  int maximum;
  float regeneration;
};

inline void vitrine_describe(vitrine::Description<Health>& type) {
  type.hints(&Health::hp, {.min = 0, .max = 100, .renamed_from = "points"});
  type.hints(&Health::regeneration, {.unit = "hp/s", .tooltip = "Stops in combat"});
}

class Body {
 public:
  explicit Body(float mass) : mass_(mass) {}

 private:
  friend void vitrine_describe(vitrine::Description<Body>& type) {
    type.name("Body").field("mass", &Body::mass_, {.unit = "kg"}).field("asleep", &Body::asleep_);
  }

  float mass_;
  bool asleep_ = false;
};

struct Base {
  virtual ~Base() = default;
  int id = 0;
};
struct Derived : Base {
  double weight = 0;
};

inline void vitrine_describe(vitrine::Description<Derived>& type) {
  type.field("id", &Base::id).field("weight", &Derived::weight);
}

struct Terse {
  int a, b;
};
inline void vitrine_describe(vitrine::Description<Terse>& type) { type.field("armour", &Terse::a); }

enum class Code { ok = 200, missing = 404 };
inline void vitrine_describe(vitrine::Description<Code>& type) {
  type.enumerator("missing", Code::missing);
}

}  // namespace described

// Shaped like the maths libraries' vectors: constructors, and several names for each member.
namespace maths {
template <class T>
struct Vector3 {
  Vector3() = default;
  explicit Vector3(T all) : x(all), y(all), z(all) {}
  union {
    T x, r;
  };
  union {
    T y, g;
  };
  union {
    T z, b;
  };
};
using vec3 = Vector3<float>;
}  // namespace maths

namespace vitrine {
inline void vitrine_describe(Description<maths::vec3>& type) {
  type.field("x", &maths::vec3::x).field("y", &maths::vec3::y).field("z", &maths::vec3::z);
}
}  // namespace vitrine

namespace vitrine::test {

TEST(Description, AddsHintsWithoutListingEveryField) {
  EXPECT_EQ(outline<described::Health>(), "hp: int @0, maximum: int @4, regeneration: float @8");
  const auto fields = type_of<described::Health>().fields;
  EXPECT_EQ(fields[0].hints.max, 100);
  EXPECT_EQ(fields[0].hints.renamed_from, "points");
  EXPECT_EQ(fields[1].hints.unit, "");
  EXPECT_EQ(fields[2].hints.tooltip, "Stops in combat");
}

TEST(Description, ShowsPrivateMembersAndRenamesTheType) {
  EXPECT_EQ(type_of<described::Body>().name, "Body");
  EXPECT_EQ(outline<described::Body>(), "mass: float @0, asleep: bool @4");
  EXPECT_EQ(type_of<described::Body>().fields[0].hints.unit, "kg");
}

TEST(Description, ShowsMembersOfBases) {
  const described::Derived object;
  const auto* start = reinterpret_cast<const char*>(&object);
  const auto fields = type_of<described::Derived>().fields;
  ASSERT_EQ(fields.size(), 2U);
  EXPECT_EQ(static_cast<const void*>(start + fields[0].offset), &object.id);
  EXPECT_EQ(static_cast<const void*>(start + fields[1].offset), &object.weight);
}

TEST(Description, RenamesAFieldThatWasFound) {
  EXPECT_EQ(outline<described::Terse>(), "armour: int @0, b: int @4");
}

TEST(Description, NamesDistantEnumerators) {
  EXPECT_EQ(outline<described::Code>(), "ok = 200, missing = 404");
}

TEST(Description, ShowsAnotherLibrarysType) {
  EXPECT_EQ(outline<maths::vec3>(), "x: float @0, y: float @4, z: float @8");
  EXPECT_EQ(outline<maths::Vector3<double>>(), "x: double @0, y: double @8, z: double @16");
}

}  // namespace vitrine::test
