#include "game/recording/closing.hpp"

#include "game/recording/frame_codec.hpp"

#include <algorithm>

namespace vitrine::recording {

Closing Closing::after(std::uint64_t recorded, std::uint64_t played, bool at_least) {
  if (played <= recorded && !at_least) return {};
  return {Loss{played - std::min(played, recorded), at_least}};
}

std::vector<Record> Closing::records() const {
  std::vector<Record> records;
  detail::BufferPool pool;
  detail::ByteSink head;
  const auto add = [&](RecordKind kind) {
    if (auto record = Record::make(pool, kind, head.bytes())) records.push_back(std::move(*record));
    head.clear();
  };
  if (loss) {
    encode_loss(*loss, head);
    add(RecordKind::loss);
  }
  if (crash) {
    head.append(detail::text_bytes(crash->cause));
    add(RecordKind::cause);
    std::array<std::byte, crash_head_size> fixed{};
    encode_crash(crash->signal, crash->frame, fixed.data());
    head.append(fixed);
    head.append(detail::text_bytes(crash->system));
    add(RecordKind::crash);
  }
  if (!loss && !crash) add(RecordKind::end);
  return records;
}

}  // namespace vitrine::recording
