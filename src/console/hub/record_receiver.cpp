#include "console/hub/record_receiver.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::hub {
namespace {

constexpr std::uint64_t max_streamed_record = 0xffff'ffffU;
constexpr std::uint64_t first_room = 1 << 20;

}  // namespace

// Memory follows the bytes that have really come, not the size that was announced.
Status RecordReceiver::make_room() {
  if (!header_) header_ = recording::RecordHeader::decode(encoded_);
  if (!header_) return Error{"it sent a damaged recording"};
  if (header_->record_size() > max_streamed_record) return Error{"it sent a frame of over 4 GiB"};
  const std::uint64_t size =
      std::min(header_->record_size(), std::max(first_room, std::uint64_t{8} * filled_));
  if (size == record_.bytes.size()) return {};
  detail::Buffer larger = pool_.acquire(static_cast<std::size_t>(size));
  if (!larger.owner) return Error{"there is not enough memory for its frames"};
  detail::copy_bytes(larger.bytes.data(),
                     record_.owner ? record_.bytes : std::span<std::byte>(encoded_));
  record_ = std::move(larger);
  return {};
}

Result<std::vector<recording::Record>> RecordReceiver::add(recording::Bytes bytes) {
  std::vector<recording::Record> records;
  while (!bytes.empty()) {
    const std::span<std::byte> room =
        (header_ ? record_.bytes : std::span<std::byte>(encoded_)).subspan(filled_);
    const std::size_t size = std::min(room.size(), bytes.size());
    detail::copy_bytes(room.data(), bytes.first(size));
    bytes = bytes.subspan(size);
    filled_ += size;
    if (size < room.size()) break;
    if (const Status status = make_room(); !status) return status.error();
    if (filled_ < record_.bytes.size()) continue;

    const recording::Record& record = records.emplace_back(std::exchange(record_, {}));
    if (!header_->is_head(record.head().bytes) || !header_->is_body(record.body().bytes)) {
      return Error{"it sent a damaged recording"};
    }
    header_.reset();
    filled_ = 0;
  }
  pool_.trim(std::chrono::seconds(1));
  return records;
}

}  // namespace vitrine::hub
