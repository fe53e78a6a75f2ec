#include <bit>

#include "console/formats/json_snapshot.hpp"
#include "console/history/breakpoints.hpp"
#include "console/history/doctor.hpp"
#include "console/query/diff.hpp"
#include "console/query/edit.hpp"
#include "console/query/filter.hpp"
#include "console/query/overview.hpp"
#include "console/symbols/fixture.hpp"

namespace vitrine::symbols {
namespace {

using testing::HasSubstr;

const std::string usual_bits =
    "{awake: 1, mood: -9, tame: true, diet: fasting, steps: 1000000000000}";

class Fields : public WithPrograms, public testing::WithParamInterface<const char*> {
 protected:
  template <class T>
  static Snapshot stored(const T& value) {
    const std::string path = library_named(std::string("classes_") + GetParam());
    return made_by(snapshot_with(value), {{path, *read_build_id(path)}});
  }

  template <class T>
  Snapshot shown(const T& value) {
    Snapshot snapshot = programs_.with_fields(stored(value));
    EXPECT_THAT(notes_, testing::IsEmpty());
    EXPECT_EQ(validate_snapshot(snapshot).error().message, "");
    return snapshot;
  }

  template <class T>
  std::string text(const T& value) {
    return text_of(shown(value));
  }

  static zoo::Pen full_pen() {
    zoo::Pen pen{.herd = std::vector<zoo::Bits>(2), .shared = zoo::Stomach(2, zoo::Diet::meat)};
    pen.pair[1].mood = 15;
    pen.herd[1].mood = -16;
    pen.inner.push_back({.name = "nest", .herd = {{.steps = 3}}});
    return pen;
  }
};

INSTANTIATE_TEST_SUITE_P(Forms, Fields, testing::Values("plain", "optimised", "dwarf4", "split"),
                         [](const auto& form) { return form.param; });

TEST_P(Fields, PrivateMembersHaveTheirNamesInTheSource) {
  EXPECT_EQ(text(zoo::Stomach(0.25F, zoo::Diet::fasting)),
            "{fill_: 0.25, diet_: fasting, full_: true, grade_: \"B\"}");
}

TEST_P(Fields, BasesAreFlattenedAndAHiddenMemberNamesItsBase) {
  EXPECT_EQ(text(zoo::Thirst()), "{level: 1, `Need::rank`: 2, strength: 3, rank: 4}");
}

TEST_P(Fields, EntitiesOptionalsArraysAndPointers) {
  EXPECT_EQ(text(zoo::Keeper(Entity(42, 3))),
            "{ward_: #42v3, deputy_: #42v3, badge_: none, keys_: [{door: 7}, {door: 8}], "
            "grid_: [[1, 2, 3], [-4, -5, -6]], shifts_: [false, true], nickname_: null}");
}

TEST_P(Fields, DurationsAndVectorsShowAsInAPlainStruct) {
  EXPECT_EQ(text(zoo::Walk()), "{rest_: {count: 250}, goal_: {x: 1, y: 2, z: 3}}");
}

TEST_P(Fields, BitFieldsKeepTheirSigns) {
  EXPECT_EQ(text(zoo::Bits()), usual_bits);
  EXPECT_EQ(text(zoo::Tight()), "{low: 5, wide: -9223372036854775807}");
}

TEST_P(Fields, ClassesAreFoundByEveryKindOfName) {
  EXPECT_EQ(text(zoo::NestedBox()), "{held_: [{held_: [0]}]}");
  EXPECT_EQ(text(zoo::Crate<long>::Lid()), "{weight_: 6}");
  EXPECT_EQ(text(zoo::Lamp{3}), "{lit: 3}");
  EXPECT_EQ(text(zoo::Visitor()), "{age_: 9}");
  EXPECT_EQ(text(zoo::Box<zoo::Visitor>()), "{held_: [{age_: 9}]}");
  EXPECT_EQ(text(std::bit_cast<zoo::Box<float>>(1.5F)), "{held_: [1.5]}");
  EXPECT_EQ(text(std::bit_cast<zoo::Box<int>>(15)), "{held_: [15]}");
  EXPECT_EQ((text(zoo::Box<zoo::Point<2, int>>())), "{held_: [{x: 0, y: 0}]}");
}

TEST_P(Fields, ClassesWithinStructsAndListsAreQueried) {
  const analysis::View view(shown(full_pen()));
  for (const char* query : {"It.name == \"north\"", "It.first.mood == -9", "It.pair[0].mood == -9",
                            "It.pair[1].mood == 15", "It.herd.size == 2", "It.herd[1].mood == -16",
                            "It.shared.diet_ == meat", "It.inner[0].herd[0].steps == 3",
                            "It.inner[0].name == \"nest\""}) {
    const Result<analysis::RowList> rows = filter_rows(view, query);
    ASSERT_TRUE(rows) << rows.error().message;
    EXPECT_EQ(rows->size(), 1U) << query;
  }
  EXPECT_TRUE(filter_rows(view, "It.herd[*].mood > 0")->empty());
  EXPECT_EQ(totals(view).footprint.bytes,
            totals(analysis::View(stored(full_pen()))).footprint.bytes);
}

TEST_P(Fields, WhatIsSavedIsWhatTheGameStored) {
  const std::vector<std::byte> bytes = encode_snapshot(stored(full_pen()));
  const Snapshot snapshot = shown(full_pen());
  EXPECT_EQ(encode_snapshot(analysis::as_stored(snapshot)), bytes);

  std::string json;
  ASSERT_TRUE(formats::write_json_snapshot(snapshot, [&](std::string_view piece) {
    json += piece;
    return Status();
  }));
  EXPECT_THAT(json, HasSubstr("\"mood\": -16"));
  EXPECT_EQ(encode_snapshot(*formats::read_json_snapshot(json)), bytes);
}

TEST_P(Fields, OnlyTheFieldsThatTheGameKnowsAreEditedOrBrokenOn) {
  const analysis::View view(shown(zoo::Ticket()));
  EXPECT_EQ(text_of(view.snapshot()), "{price: 12, serial_: 345}");
  EXPECT_TRUE(parse_edit(view.schema(), *view.find_field("It.price"), "1"));
  EXPECT_TRUE(diagnosis::break_on_match(view, "It.price > 1", 2));
  EXPECT_TRUE(diagnosis::break_on_change(view, "It", "", 2));
  for (const Error& error :
       {parse_edit(view.schema(), *view.find_field("It.serial_"), "1").error(),
        parse_edit(view.schema(), view.whole(0), "{serial_: 1}").error(),
        diagnosis::break_on_match(view, "It.price > 1, !(It.serial_ > 1)", 2).error(),
        diagnosis::break_on_match(view, "It.price > It.serial_", 2).error(),
        diagnosis::break_on_change(view, "It.serial_", "", 2).error()}) {
    EXPECT_THAT(error.message, HasSubstr("It.serial_ is read-only"));
    EXPECT_THAT(error.message, HasSubstr("VITRINE_FIELDS(Ticket, price_, serial_)"));
  }
}

TEST_P(Fields, TheDoctorReadsMembersButNotThoseOfAUnion) {
  const auto findings = [&](const auto& value) {
    return mapped(diagnosis::examine(analysis::View(shown(value)))->findings,
                  &diagnosis::Finding::field);
  };
  EXPECT_THAT(findings(zoo::Stomach(NAN, zoo::Diet::grass)), testing::ElementsAre("It.fill_"));
  EXPECT_EQ(text(zoo::Token(-1)), "{whole_: -1, real_: nan}");
  EXPECT_THAT(findings(zoo::Token(-1)), testing::IsEmpty());
}

TEST_P(Fields, ASnapshotWithFieldsIsComparedWithOneWithoutByBytes) {
  const analysis::View plain(stored(zoo::Bits()));
  EXPECT_TRUE(analysis::diff(plain, analysis::View(shown(zoo::Bits())))->changed.empty());
  EXPECT_EQ(analysis::diff(analysis::View(shown(zoo::Bits{.mood = 1})), plain)->changed.size(), 1U);
}

}  // namespace
}  // namespace vitrine::symbols
