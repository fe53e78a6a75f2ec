#include "game/wire/messages.hpp"

#include "game/wire/hex.hpp"

#include <gtest/gtest.h>

#include <random>

namespace vitrine::wire {
namespace {

template <class Message>
struct Sample {
  Message message;
  std::uint32_t kind;
  std::string bytes;
};

const std::string zero_digest(64, '0');
const ComponentName sample_component{"C", Role::relation, Entity{2, 1}};
const std::string component_bytes = "0143020200000001000000";
const std::string one_entity = "010700000000000000";

// The bytes of version 1, worked out from docs/protocol.md. They must never change.
std::vector<Sample<ToConsole>> game_samples() {
  return {
      {Hello{1, 2, true}, 1, "010201" + zero_digest},
      {Proof{}, 2, zero_digest},
      {Introduction{"a", "b", "c", "d", 300, true, false, true, false, true}, 3,
       "0161016201630164ac020100010001"},
      {Goodbye{"x"}, 4, "0178"},
      {SnapshotPreview{1, 2, {std::byte{9}}}, 5, "01020109"},
      {SnapshotBegin{1, true, false, 4, 5, 6}, 6, "010100040506"},
      {Rows{Feed::watches, 2, true, {std::byte{9}}}, 8, "0102010109"},
      {Statistics{1, 2, 3, 4, 5, true}, 9, "010203040501"},
      {SystemsReport{9, {{"s", "p", 1, 2, {"r"}, {}, {{3, 4, 5}}, true}}}, 10,
       "090101730170010201017200"
       "0103040501"},
      {RunState{true, 2, "s", {"t"}}, 11, "01020173010174"},
      {Log{{{-1, LogLevel::error, "x"}}}, 12, "01ffffffffffffffff030178"},
      {EditResult{true, "m", 1, 2, {Entity{7, 0}}, 3}, 13, "01016d0102" + one_entity + "03"},
      {Stall{true}, 14, "01"},
      {Failure{5, "x"}, 15, "050178"},
      {RecordingBytes{2, true, {std::byte{9}}}, 16, "02010109"},
      {BreakpointHit{1, 2, Entity{7, 0}, 3, "s"}, 17, "01020700000000000000030173"},
      {Rewound{"x"}, 18, "0178"},
      {LastFrame{1, 2, 300}, 19, "0102ac02"},
      {Misuse{"m", "s", 2, "e", true, 3}, 20,
       "016d0173020165"
       "0103"},
      {Matches{6, true}, 21, "060100"},
  };
}

std::vector<Sample<ToGame>> console_samples() {
  const std::vector<Entity> seven{Entity{7, 0}};
  const FieldName field{sample_component, "x"};
  const std::string field_bytes = component_bytes + "0178";
  const std::vector<FieldValue> values{true, std::int64_t{-2}, std::uint64_t{3},
                                       1.0,  std::string("t"), Entity{}};
  return {
      {Challenge{1}, 101, "01" + zero_digest},
      {Welcome{}, 102, zero_digest},
      {Goodbye{"x"}, 103, "0178"},
      {RequestSnapshot{2, true, false, true, 1}, 104, "0201000101"},
      {CancelSnapshot{2}, 105, "02"},
      {Follow{Feed::systems, true, false, 4, seven}, 106, "03010004" + one_entity},
      {EditRequest{true, SetField{seven, sample_component, "x", values}}, 107,
       "0100" + one_entity + component_bytes + "0178" + "06" + "0001" + "01feffffffffffffff" +
           "0203" + "03000000000000f03f" + "040174" + "05ffffffffffffffff"},
      {EditRequest{false, AddComponent{seven, sample_component}}, 107,
       "0001" + one_entity + component_bytes},
      {EditRequest{true, RemoveComponent{seven, sample_component}}, 107,
       "0102" + one_entity + component_bytes},
      {EditRequest{true, Spawn{{sample_component}}}, 107, "010301" + component_bytes},
      {EditRequest{true, Clone{seven}}, 107, "0104" + one_entity},
      {EditRequest{true, Destroy{seven}}, 107, "0105" + one_entity},
      {EditRequest{true, Revert{{1, 2}}}, 107, "0106020102"},
      {wire::Run{RunCommand::step_system}, 108, "03"},
      {SwitchSystem{"s", false}, 109, "017300"},
      {Record{true, false, 2, 3}, 110, "01000203"},
      {SetBreakpoints{
           {{5, Trigger::changes, {{Operation::less, field, true, field}}, field, true}}},
       111,
       "010501"
       "0104" +
           field_bytes + "0001" + field_bytes + field_bytes + "01"},
      {Rewind{4}, 112, "04"},
      {AskLastFrame{5}, 113, "05"},
      {HoldAtMisuse{}, 114, "01"},
      {EditIsPart{}, 115, ""},
      {FollowMatches{true, 6, {{Operation::source_of, field, true, field}}}, 116,
       "01060112" + field_bytes + "0001" + field_bytes},
  };
}

template <class Message>
void expect_frozen(const std::vector<Sample<Message>>& samples) {
  for (const auto& [message, kind, bytes] : samples) {
    Packet packet = pack(message);
    EXPECT_EQ(packet.kind, kind);
    EXPECT_EQ(test::hex(packet.payload), bytes) << kind;
    packet.payload.push_back(std::byte{0xff});  // a field of a later version
    EXPECT_EQ(test::hex(pack(**unpack<Message>(packet)).payload), bytes) << kind;
    for (packet.payload.pop_back(); !packet.payload.empty();) {
      packet.payload.pop_back();
      EXPECT_FALSE(unpack<Message>(packet)) << kind << " cut to " << packet.payload.size();
    }
  }
}

TEST(Messages, KeepTheirBytesIgnoreLaterFieldsAndRefuseBeingCutOff) {
  expect_frozen(game_samples());
  expect_frozen(console_samples());
}

TEST(Messages, AnUnknownKindIsPassedOver) {
  for (const std::uint32_t kind : {0U, 99U, 5000U}) {
    EXPECT_FALSE(unpack<ToConsole>({kind, {std::byte{1}}})->has_value());
    EXPECT_FALSE(unpack<ToGame>({kind, {std::byte{1}}})->has_value());
  }
}

TEST(Messages, AListOverTheLimitIsRefusedAtBothEnds) {
  const Packet packet =
      pack(ToGame{EditRequest{true, Revert{std::vector<std::uint64_t>(max_list_items + 1)}}});
  EXPECT_FALSE(packet.within_limits());
  EXPECT_FALSE(unpack<ToGame>(packet));
}

template <class Message>
void expect_damage_is_survived(const std::vector<Sample<Message>>& samples) {
  std::mt19937 random(7);
  for (const Sample<Message>& sample : samples) {
    for (int round = 0; round < 200; ++round) {
      Packet packet = pack(sample.message);
      for (int i = 0; i < 3 && !packet.payload.empty(); ++i) {
        packet.payload[random() % packet.payload.size()] = static_cast<std::byte>(random());
      }
      // What is accepted came out of the bytes, and so is no longer than they are.
      if (const auto message = unpack<Message>(packet)) {
        EXPECT_LE(pack(**message).payload.size(), packet.payload.size());
      }
    }
  }
}

TEST(Messages, DamageNeverMakesMoreThanWasSent) {
  expect_damage_is_survived(game_samples());
  expect_damage_is_survived(console_samples());
}

}  // namespace
}  // namespace vitrine::wire
