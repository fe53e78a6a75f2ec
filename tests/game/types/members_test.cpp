// What clang and C++26 reflection find by themselves, held against what VITRINE_FIELDS gives.
#include <gmock/gmock.h>

#include <array>
#include <cstring>
#include <map>
#include <memory>

#include "game/reflect/outline.hpp"
#include "game/types/round_trip.hpp"
#include "game/value/types.hpp"

// Vitrine does not look into the classes of its own namespace.
namespace members {

enum class Stance : std::int8_t { prone = -1, upright = 1 };
struct Nothing {};
struct Spot {
  float east = 0;
  vitrine::Entity owner;
};
struct Marks {
  std::uint8_t seen : 1;
  std::uint8_t rank : 5;
};
struct Living {
  virtual ~Living() = default;
  std::string name;
};
struct Armed {
  short arrows = 0;
};

template <bool IsListed>
class Scout : public Living, Nothing, public Armed {
 public:
  bool hidden : 1 = false;
  int : 3;
  int tilt : 4 = 0;
  Stance stance : 2 = Stance::upright;
  std::uint64_t steps : 40 = 0;
  Spot home;
  Marks marks{};
  std::array<Spot, 2> camps{};
  std::map<int, std::string> notes;
  float reach[2] = {};

  [[nodiscard]] double secret() const { return secret_; }

 private:
  friend void operator%(vitrine::detail::FieldList, vitrine::Description<Scout<true>>&);
  double secret_ = 0;
};
VITRINE_FIELDS(Scout<true>, name, arrows, hidden, tilt, stance, steps, home, marks, camps, notes,
               reach, secret_);

struct Beacon : Armed {
  std::string name;
  bool lit : 1 = false;
};
struct Shadowing : Armed {
  int arrows = 0;
};

struct Flagged {
  unsigned flag : 1;
};
struct SharesBase : virtual Armed {
  int own = 0;
};
struct SharesBits : virtual Flagged {
  unsigned own : 2 = 0;
};
struct SharesNothing : virtual Nothing {
  unsigned own : 2 = 0;
};
struct Refers {
  explicit Refers(int& number) : target(number) {}
  int& target;
};
struct Either {
  Either() : whole(0) {}
  union {
    int whole;
    float real;
  };
};
struct Lazy {
  Lazy() {}
  ~Lazy() {}
  union {
    std::string text;
  };
  bool is_made = false;
};
struct InPlace {
  InPlace() { ::new (buffer) std::string; }
  InPlace(const InPlace&) = delete;
  ~InPlace() { std::destroy_at(reinterpret_cast<std::string*>(buffer)); }
  alignas(std::string) std::byte buffer[sizeof(std::string)];
};
struct Ledger : std::map<int, int> {
  int total = 0;
};
struct Private : Armed {
  int more = 0;
};

struct Undefined;
struct Facade {
  Facade() = delete;
  Facade(Facade&&) = delete;
  ~Facade() = delete;
  std::unique_ptr<Undefined> body;
  std::vector<Undefined> parts;
  std::map<int, std::unique_ptr<Undefined>> by_number;
  virtual void act() {}
};

// As COM's pointers have.
struct Releasing {
  explicit Releasing(int* held = nullptr) : pointer(held) {}
  int** operator&() { std::abort(); }
  int* pointer;
};
struct HoldsReleasing : Armed {
  Releasing held;
};

struct Tree : Armed {
  std::string label;
  std::vector<Tree> children;
};
struct Bag : Armed {
  std::vector<std::unique_ptr<int>> items;
};

struct Chosen : Armed {
  int kept = 0;
};
inline void vitrine_describe(vitrine::Description<Chosen>& type) {
  type.field("kept", &Chosen::kept);
}
struct Hinted : Armed {
  Spot spot;
};
inline void vitrine_describe(vitrine::Description<Hinted>& type) {
  type.hints(&Hinted::spot, {.unit = "m"});
}
struct Vitals {
  int hp = 0;
};
inline void vitrine_describe(vitrine::Description<Vitals>& type) {
  type.hints(&Vitals::hp, {.max = 100});
}
struct Patient : Armed {
  Vitals vitals;

  [[nodiscard]] std::string to_string() const { return std::to_string(vitals.hp) + " hp"; }
};
struct Pulse {
  int beats_ = 0;
};
inline void vitrine_describe(vitrine::Description<Pulse>& type) {
  type.field("beats", &Pulse::beats_).property("alive", [](const Pulse& one) {
    return one.beats_ > 0;
  });
}
struct Heart : Armed {
  Pulse pulse;
};
namespace audio {
struct Vitals {
  float volume = 0;
};
struct Speaker : Armed {
  Vitals vitals;
};
}  // namespace audio
struct AsBytes : Armed {
  short more = 0;
};
inline void vitrine_describe(vitrine::Description<AsBytes>& type) { type.save_bytes(); }

}  // namespace members

template <>
inline constexpr bool vitrine::enable_members<members::Private> = false;

namespace vitrine::test::found {
namespace {

using namespace ::members;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class FoundMembers : public ::testing::Test {
  void SetUp() override {
    if (!detail::sees_class_members)
      GTEST_SKIP() << "this compiler does not tell a class's members";
  }
};

template <class T>
std::vector<std::string> field_names() {
  return value::names_of(type_of<T>().fields);
}

TEST_F(FoundMembers, AreThoseThatAListGives) {
  const TypeInfo& listed = type_of<Scout<true>>();
  const TypeInfo& found = type_of<Scout<false>>();
  ASSERT_EQ(value::names_of(found.fields), value::names_of(listed.fields));
  for (std::size_t at = 0; at < listed.fields.size(); ++at) {
    SCOPED_TRACE(listed.fields[at].name);
    const TypeInfo& expected = *listed.fields[at].type;
    const TypeInfo& type = *found.fields[at].type;
    EXPECT_EQ(found.fields[at].offset, listed.fields[at].offset);
    EXPECT_EQ(std::tuple(type.kind, type.size, type.alignment, type.trivial, type.proxy),
              std::tuple(expected.kind, expected.size, expected.alignment, expected.trivial,
                         expected.proxy));
    EXPECT_EQ(outline(type), outline(expected));
    EXPECT_TRUE(expected.name.ends_with(type.name));
  }
  EXPECT_FALSE(found.may_hide_members);
}

TEST_F(FoundMembers, AreEditedAndSaved) {
  Scout<false> scout;
  EXPECT_EQ(edit(scout, "name", std::string("Ada")), "");
  EXPECT_EQ(edit(scout, "hidden", true), "");
  EXPECT_EQ(edit(scout, "tilt", std::int64_t{-8}), "");
  EXPECT_THAT(edit(scout, "tilt", std::int64_t{8}), HasSubstr("-8 to 7"));
  EXPECT_EQ(edit(scout, "stance", std::int64_t{-1}), "");
  EXPECT_EQ(edit(scout, "steps", std::int64_t{1} << 39), "");
  EXPECT_THAT(edit(scout, "steps", std::int64_t{1} << 40), HasSubstr("0 to 1099511627775"));
  EXPECT_EQ(edit(scout, "marks.rank", std::int64_t{31}), "");
  EXPECT_EQ(edit(scout, "home.east", 3.0), "");
  EXPECT_EQ(edit(scout, "camps[1].east", 4.0), "");
  EXPECT_EQ(edit(scout, "secret_", 0.5), "");
  const Scout<false> back = saved_and_loaded(scout);
  EXPECT_EQ(std::tuple(back.name, +back.hidden, +back.tilt, Stance{back.stance}, +back.steps),
            std::tuple("Ada", 1, -8, Stance::prone, std::uint64_t{1} << 39));
  EXPECT_EQ(std::tuple(+back.marks.seen, +back.marks.rank, back.home.east, back.camps[1].east,
                       back.secret()),
            std::tuple(0, 31, 3.0F, 4.0F, 0.5));
}

TEST_F(FoundMembers, IncludeABitFieldThatIsAloneInItsWord) {
  Beacon beacon;
  EXPECT_EQ(edit(beacon, "lit", true), "");
  EXPECT_TRUE(saved_and_loaded(beacon).lit);
}

TEST_F(FoundMembers, ThatAreHiddenByOthersGetANumber) {
  EXPECT_EQ(outline<Shadowing>(), "arrows_2: short @0, arrows: int @4");
}

TEST_F(FoundMembers, MayBeOfTypesThatAreNotDefined) {
  EXPECT_THAT(field_names<Facade>(), ElementsAre("body", "parts", "by_number"));
  for (const FieldInfo& field : type_of<Facade>().fields) EXPECT_EQ(field.type->kind, Kind::opaque);
}

TEST_F(FoundMembers, AreFoundWithoutCallingTheirOperators) {
  EXPECT_THAT(field_names<HoldsReleasing>(), ElementsAre("arrows", "held"));
}

TEST_F(FoundMembers, TellWhetherACopyCompiles) {
  EXPECT_NE(type_of<Tree>().operations.copy, nullptr);
  EXPECT_EQ(type_of<Bag>().operations.copy, nullptr);
}

TEST_F(FoundMembers, TakeHints) {
  ASSERT_THAT(field_names<Hinted>(), ElementsAre("arrows", "spot"));
  EXPECT_EQ(type_of<Hinted>().fields[1].hints.unit, "m");
}

TEST_F(FoundMembers, KeepTheirOwnDescriptions) {
  Patient patient;
  EXPECT_EQ(edit(patient, "vitals.hp", std::int64_t{100}), "");
  EXPECT_THAT(edit(patient, "vitals.hp", std::int64_t{101}), HasSubstr("100"));
  EXPECT_EQ(type_of<Patient>().fields[1].type, &type_of<Vitals>());
  EXPECT_EQ(type_of<Heart>().fields[1].type, &type_of<Pulse>());
  EXPECT_EQ(type_of<audio::Speaker>().fields[1].type->fields[0].name, "volume");
}

TEST(OwnText, OfAClassIsInASnapshotWithEveryCompiler) {
  World world;
  world.spawn(Patient{{}, {42}});
  const Snapshot snapshot = world.snapshot();
  const Table& table = snapshot.tables.at(0);
  const Column& column = table.blocks.at(0).columns.at(0);
  const value::Stored patient{
      {*snapshot.schema, snapshot.schema->components[table.components[0]].type},
      column.records.data(),
      column.heap};
  EXPECT_EQ(patient.text(), "42 hp");
}

template <class... T>
void expect_unseen() {
  for (const TypeInfo* type : {&type_of<T>()...}) {
    EXPECT_EQ(outline(*type), "opaque") << type->name;
    EXPECT_TRUE(type->may_hide_members) << type->name;
  }
}

TEST(UnsafeMembers, LeaveTheWholeClassUnseen) {
  expect_unseen<SharesBase, SharesBits, Refers, Either, Lazy, InPlace, Ledger, Private, World>();
  EXPECT_EQ(field_names<SharesNothing>().size(), detail::sees_class_members ? 1U : 0U);
}

TEST(OwnDescriptions, ReplaceTheMembersThatWereFound) {
  EXPECT_THAT(field_names<Chosen>(), ElementsAre("kept"));
  EXPECT_TRUE(type_of<Chosen>().may_hide_members);
  EXPECT_EQ(outline<AsBytes>(), "opaque");
  EXPECT_EQ(saved_and_loaded(AsBytes{{1}, 2}).more, 2);
}

}  // namespace
}  // namespace vitrine::test::found
