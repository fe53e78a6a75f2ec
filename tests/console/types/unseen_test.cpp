#include "console/history/breakpoints.hpp"
#include "console/history/history.hpp"
#include "console/query/edit.hpp"
#include "console/query/overview.hpp"
#include "console/query/unrecorded.hpp"
#include "console/types/camp.hpp"

namespace vitrine::diagnosis {
namespace {

using camp::Alarm;

struct Unseen : testing::Test, Game {};

struct Scratch {
  static constexpr ComponentOptions vitrine_options{.saved = false};
  int* cursor = nullptr;
};

struct Purse {
  Purse() {}  // NOLINT(modernize-use-equals-default): it must not be a plain struct.
  std::string owner;
  std::vector<int> coins;
  char mark = 0;
  friend VITRINE_FIELDS(Purse, owner, mark);
};
struct Bank {
  std::map<int, Purse> purses;
};
struct Padded {
  Padded() {}  // NOLINT(modernize-use-equals-default)
  char first = 0;
  std::string name;
  unsigned low : 3 = 0, high : 9 = 0;
  bool last = false;
  friend VITRINE_FIELDS(Padded, last, name, first, low, high);
};
class Oven {
  friend void vitrine_describe(Description<Oven>& type) {
    type.field("name", &Oven::name_)
        .property(
            "heat", [](const Oven& oven) { return oven.heat_; },
            [](Oven& oven, double heat) { oven.heat_ = heat; });
  }
  std::string name_;
  double heat_ = 0;
};

class Gauge {
 public:
  void set(float level) { level_ = level; }

 private:
  float level_ = 0;
};
class Wallet {
 public:
  [[nodiscard]] std::string to_string() const { return owner_; }

 private:
  std::string owner_;
};

struct Outline {
  std::string title;
  float weight = 0;
  std::vector<Outline> parts;
};

TEST_F(Unseen, MembersThatAListLeavesOutAreNamed) {
  const Entity owner = world.spawn(Purse{}, Padded{}, Oven{});
  at_frame(2, "earn", [&] { world.get<Purse>(owner).coins.push_back(1); });
  const SharedRecording frames = record(3);
  const std::string lack = "part of Purse is not recorded";
  EXPECT_EQ(field_history(frames, owner, "Purse")->unrecorded.text(), lack);
  EXPECT_FALSE(field_history(frames, owner, "Purse.owner")->unrecorded);
  EXPECT_EQ(entity_history(frames, owner, Detail::values)->unrecorded.text(), lack);

  const View view(*formats::read_json_snapshot(json_of(world.snapshot())));
  analysis::Unrecorded in_a_diff;
  in_a_diff.add(view);
  EXPECT_EQ(in_a_diff.text(), lack);
  EXPECT_EQ(analysis::Query(view, "\"gold\"").doubt(), lack);
  EXPECT_THAT(matches(view, "Purse.coins"), HasSubstr("no recorded field coins"));
  EXPECT_THAT(break_on_change(view, "Purse", "", 2).error().message, HasSubstr(lack));
  EXPECT_TRUE(break_on_change(view, "Purse.mark", "", 2));
  EXPECT_TRUE(break_on_change(view, "Padded", "", 2));
  const analysis::Field purse = *view.find_field("Purse");
  EXPECT_EQ(shortcoming_of(view, purse.component).mark, "not recorded");
  EXPECT_EQ(analysis::padding_of(view.schema(), purse.type), 0U);

  // A save is the same from every compiler, whatever room that leaves in a class.
  analysis::Unrecorded in_a_save;
  in_a_save.add(View(*world.save()));
  EXPECT_FALSE(in_a_save);
}

TEST_F(Unseen, AMapIsNotRetypedIfThatWouldResetUnlistedMembers) {
  world.spawn(Bank{});
  const View view(world.snapshot());
  const auto edit = parse_edit(view.schema(), *view.find_field("Bank.purses"), "{1: {mark: 2}}");
  EXPECT_THAT(edit.error().message, HasSubstr("cannot be replaced as a whole"));
}

TEST_F(Unseen, OnlyTheEnginesUnsavedResourcesArePassedOver) {
  struct Kept {
    std::function<void()> call;
  };
  world.set_resource(Kept{});
  const auto lacks_some = [&](const char* name, bool is_saved) {
    Snapshot snapshot = world.snapshot();
    Schema schema = *snapshot.schema;
    for (SchemaComponent& component : schema.components) {
      if (component.why_not_saved.empty()) continue;
      component.name = name;
      if (!is_saved) component.why_not_saved.clear();
    }
    snapshot.schema = std::make_shared<const Schema>(schema);
    analysis::Unrecorded unrecorded;
    unrecorded.add(View(snapshot));
    return static_cast<bool>(unrecorded);
  };
  EXPECT_FALSE(lacks_some("vitrine::Log", false));
  EXPECT_TRUE(lacks_some("vitrine::Schedule", true));
  EXPECT_TRUE(lacks_some("game::Log", false));
}

TEST_F(Unseen, ASearchSaysWhereItStopsInATypeThatHoldsItself) {
  const Entity book = world.spawn(Outline{"book"}, camp::Link{1, std::make_unique<camp::Link>()});
  EXPECT_EQ(analysis::Query(View(world.snapshot()), "\"verse\"").doubt(), "");
  world.get<Outline>(book).parts.push_back({"verse"});
  const View view(world.snapshot());
  for (const char* query : {"\"verse\"", "isnan(Outline)"})
    EXPECT_THAT(analysis::Query(view, query).doubt(), HasSubstr("Outline.parts[*] is nested"));
  EXPECT_EQ(matches(view, "Outline.parts[*].title == \"verse\""), "#0");
}

TEST_F(Unseen, EveryToolNamesWhatIsNotRecorded) {
  const Entity bell = world.spawn(Alarm{[] {}});
  const SharedRecording frames = record(2);
  EXPECT_EQ(field_history(frames, bell, "Alarm")->unrecorded.text(), "Alarm.ring is not recorded");
  EXPECT_FALSE(field_history(frames, bell, "Alarm.delay")->unrecorded);
  EXPECT_TRUE(entity_history(frames, bell, Detail::values)->unrecorded);
  EXPECT_FALSE(entity_history(frames, bell, Detail::structure)->unrecorded);
  EXPECT_THAT(examine(frames)->notes, testing::Contains(HasSubstr("Alarm.ring is not recorded")));

  const View view(world.snapshot());
  EXPECT_THAT(shown(view, bell, "Alarm.ring"), HasSubstr("not recorded"));
  for (const char* query : {"Alarm.ring", "Alarm.ring == none", "Alarm == Alarm", "Alarm.ring.x"})
    EXPECT_THAT(matches(view, query), HasSubstr("Alarm.ring is not recorded")) << query;
  for (const char* query : {"\"bell\"", "isnan(Alarm)"})
    EXPECT_EQ(analysis::Query(view, query).doubt(), "Alarm.ring is not recorded");
  EXPECT_EQ(analysis::Query(view, "Alarm, Alarm.delay > 1").doubt(), "");
  EXPECT_THAT(break_on_change(view, "Alarm", "", 2).error().message, HasSubstr("cannot tell"));
  EXPECT_TRUE(break_on_change(view, "Alarm.delay", "", 2));
  for (const char* name : {"Alarm", "Alarm.ring"}) {
    EXPECT_THAT(check_comparable(view, *view.find_field(name)).error().message,
                HasSubstr("Alarm.ring is not recorded"));
  }
  EXPECT_TRUE(check_comparable(view, *view.find_field("Alarm.delay")));
}

TEST_F(Unseen, NothingIsDeniedOfBytesOrOfAText) {
  if (!type_of<Gauge>().fields.empty()) GTEST_SKIP() << "this compiler sees into classes";
  world.spawn(Gauge{}, Wallet{}, Position{});
  const std::string lack = "the layout of Gauge";
  EXPECT_THAT(examine(record(2))->notes, testing::Contains(HasSubstr(lack)));
  const View view(world.snapshot());
  for (const char* query : {"isnan(Gauge)", "Gauge > 1"})
    EXPECT_THAT(matches(view, query), HasSubstr("cannot tell: " + lack)) << query;
  EXPECT_THAT(matches(view, "isnan(Wallet)"), HasSubstr("cannot tell"));
  EXPECT_THAT(matches(view, "Gauge.level_"), HasSubstr("fields are not known"));
  EXPECT_THAT(analysis::Query(view, "\"gold\"").doubt(), HasSubstr(lack));
  for (const char* query : {"isfinite(Position)", "!isnan(Position)", "!\"gold\""}) {
    EXPECT_TRUE(analysis::Query(view, query).doubts_matches()) << query;
    EXPECT_FALSE(analysis::Query(view, '!' + std::string(query)).doubts_matches()) << query;
  }
  EXPECT_TRUE(break_on_change(view, "Gauge", "", 2));
  EXPECT_THAT(break_on_change(view, "Wallet", "", 2).error().message, HasSubstr("cannot tell"));
}

TEST_F(Unseen, ASnapshotSaysWhatASaveWouldRefuse) {
  const Entity bell = world.spawn(Alarm{}, Scratch{}, Health{});
  const View view(
      *formats::read_json_snapshot(json_of(*decode_snapshot(encode_snapshot(world.snapshot())))));
  const auto fault = [&](const char* name) {
    return shortcoming_of(view, view.find_field(name)->component);
  };
  EXPECT_EQ(fault("Alarm").mark, "not saved or recorded");
  EXPECT_THAT(world.save().error().message, HasSubstr(fault("Alarm").advice));
  EXPECT_EQ(fault("Scratch").mark + fault("Health").mark, "");
  world.remove<Alarm>(bell);
  const Snapshot save = *world.save();
  for (const SchemaComponent& component : save.schema->components)
    EXPECT_EQ(component.why_not_saved, "");
}

}  // namespace
}  // namespace vitrine::diagnosis
