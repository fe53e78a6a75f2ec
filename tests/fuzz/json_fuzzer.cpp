// Each input is opened as a file, in our JSON or that of VECS, and received from a VECS game.
#include <algorithm>
#include <cstdint>
#include <cstring>

#include "console/formats/files.hpp"
#include "console/formats/json_snapshot.hpp"
#include "console/hub/vecs_watches.hpp"
#include "fuzz/console_uses.hpp"
#include "fuzz/harness.hpp"
#include "support/files.hpp"

namespace vitrine::fuzz {
namespace {

void open_as_file(std::string_view bytes) {
  static const test::TempFolder folder;
  const Result<Snapshot> snapshot = formats::open_snapshot(folder.write("input", bytes));
  if (!snapshot) return;
  require_success(validate_snapshot(*snapshot));
  std::string exported;
  require_success(formats::write_json_snapshot(*snapshot, [&](std::string_view piece) {
    exported += piece;
    return Status();
  }));
  const Result<Snapshot> again = formats::read_json_snapshot(exported);
  require_success(again);
  require(encode_snapshot(*again) == encode_snapshot(*snapshot), "an export loses something");
  show_in_console(*snapshot);
}

std::vector<std::string> split_messages(std::string_view stream, std::size_t piece_size) {
  formats::VecsSplitter splitter;
  std::vector<std::string> messages;
  while (!stream.empty()) {
    const std::span<std::byte> space = splitter.space();
    const std::size_t size = std::min({piece_size, stream.size(), space.size()});
    std::memcpy(space.data(), stream.data(), size);
    stream.remove_prefix(size);
    splitter.commit(size);
    for (;;) {
      const Result<std::optional<std::string_view>> message = splitter.next();
      if (!message) return messages;
      if (!*message) break;
      messages.emplace_back(**message);
    }
  }
  return messages;
}

void receive_as_stream(std::string_view stream) {
  const std::vector<std::string> messages = split_messages(stream, stream.size());
  require(messages == split_messages(stream, 1 + stream.size() % 97),
          "the messages depend on how their bytes arrive");
  hub::VecsWatches watches;
  watches.set_entities({Entity(0, 0), Entity(1, 0), Entity(2, 0), Entity(3, 0)});
  for (const std::string& text : messages) {
    const Result<formats::VecsMessage> message = formats::read_vecs_message(text);
    if (!message) return;
    if (message->command == formats::VecsMessage::Command::snapshot) {
      Result<formats::VecsSnapshot> read = formats::read_vecs_snapshot(text);
      if (!read) continue;
      require_success(validate_snapshot(read->snapshot));
      watches.learn_names(std::move(*read));
    } else if (!watches.apply(*message)) {
      continue;
    }
    require_success(validate_snapshot(watches.report().rows));
  }
}

}  // namespace
}  // namespace vitrine::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const vitrine::fuzz::Budget budget(size);
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  vitrine::fuzz::open_as_file(input);
  vitrine::fuzz::receive_as_stream(input);
  return 0;
}
