#include "console/formats/vecs_messages.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <random>
#include <sstream>

#include "support/files.hpp"

namespace vitrine::test {
namespace {

// Ends with the error, if there is one.
std::vector<std::string> split_in_steps(std::string_view stream, std::size_t step,
                                        std::size_t limit = 1 << 24) {
  formats::VecsSplitter splitter(limit);
  std::vector<std::string> messages;
  while (!stream.empty()) {
    const std::span<std::byte> space = splitter.space();
    const std::size_t size = std::min({step, stream.size(), space.size()});
    std::memcpy(space.data(), stream.data(), size);
    splitter.commit(size);
    stream.remove_prefix(size);
    for (auto text = splitter.next(); !text || *text; text = splitter.next()) {
      messages.emplace_back(text ? **text : text.error().message);
      if (!text) return messages;
    }
  }
  return messages;
}

TEST(VecsSplitter, FindsObjectsCutOrJoinedAtAnyByte) {
  const std::vector<std::string> messages{"{}", R"({"a":"}{\"\\","b":[{"c":nan}]})",
                                          std::string("{\"\0\xff\":\"\\\\\"}", 11), "{}"};
  const std::string stream = messages[0] + messages[1] + "\r\n" + messages[2] + messages[3];
  for (std::size_t step = 1; step <= stream.size(); ++step) {
    ASSERT_EQ(split_in_steps(stream, step), messages) << step;
  }
}

TEST(VecsSplitter, IsNotMisledByBracesInLongStrings) {
  std::mt19937 random(7);
  std::vector<std::string> messages(300);
  std::string stream;
  for (std::string& message : messages) {
    const std::size_t depth = 1 + random() % 9;
    for (std::size_t level = 0; level < depth; ++level) {
      message += "{\"";
      for (auto count = random() % 90; count > 0; --count) message += "{}}x"[random() % 4];
      message += random() % 9 == 0 ? "\\\"\":" : "\":";
    }
    stream += message.append(depth, '}');
  }
  for (const std::size_t step : {65U, 1000U, 100'000U})
    EXPECT_TRUE(split_in_steps(stream, step) == messages) << step;
}

TEST(VecsSplitter, TakesLargeMessagesAndLongStreams) {
  std::vector<std::string> messages(30'000, R"({"a":"\""})");
  messages[100] = "{\"" + std::string(2'000'000, '\\') + "\":1}";
  std::string stream;
  for (const std::string& message : messages) stream += message;
  EXPECT_TRUE(split_in_steps(stream, 4093) == messages);
}

TEST(VecsSplitter, RefusesJunkAndWhatIsOverTheLimit) {
  EXPECT_THAT(split_in_steps("{}GET /", 3),
              testing::ElementsAre("{}", testing::HasSubstr("other than a JSON object")));
  EXPECT_THAT(split_in_steps(std::string(200, '{'), 7, 100),
              testing::ElementsAre(testing::HasSubstr("more than 100 bytes")));
}

TEST(VecsMessage, AnUpdateHasOnlyWhatChanged) {
  const formats::VecsMessage update = *formats::read_vecs_message(
      R"({"cmd":"liveview","avgComp":3,500000,"estSize":361,)"
      R"("watched":[{"entity":3,"values":[-nan,"]"]},{"entity":6,"values":null}]})");
  EXPECT_EQ(update.command, formats::VecsMessage::Command::liveview);
  EXPECT_EQ(update.entities, std::nullopt);
  EXPECT_EQ(update.mean_components, 3.5);
  EXPECT_EQ(update.bytes, 361U);
  EXPECT_EQ(update.watched.at(0).values, R"([-nan,"]"])");
  EXPECT_EQ(update.watched.at(1).index, 6U);
  EXPECT_EQ(update.watched.at(1).values, std::nullopt);
  EXPECT_FALSE(formats::read_vecs_message(R"({"cmd":"liveview","entities":"many"})"));
}

TEST(VecsMessage, WatchedEntitiesHaveALimit) {
  std::string list = R"({"watched":[{})";
  for (int i = 1; i < 4096; ++i) list += ",{}";
  EXPECT_EQ(formats::read_vecs_message(list + "]}")->watched.size(), 4096U);
  EXPECT_THAT(formats::read_vecs_message(list + ",{}]}").error().message,
              testing::HasSubstr("at most 4,096 watched entities"));
}

TEST(VecsMessage, ReadsAllThatARealGameSaid) {
  const std::optional<std::string> path = shared_file("vecs/captures/live.txt");
  if (!path) GTEST_SKIP() << "../shared is not there";
  std::istringstream lines(read_file(*path));
  std::string stream;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("game> ")) stream += line.substr(6);
  }
  std::vector<formats::VecsMessage> messages;
  for (const std::string& text : split_in_steps(stream, 11))
    messages.push_back(*formats::read_vecs_message(text));
  ASSERT_EQ(messages.size(), 10U);
  EXPECT_EQ(messages[0].pid, 5583U);
  EXPECT_EQ(messages[1].command, formats::VecsMessage::Command::snapshot);
  EXPECT_EQ(messages[3].watched.size(), 2U);
  EXPECT_EQ(messages[8].watched.at(0).values, std::nullopt);
}

}  // namespace
}  // namespace vitrine::test
