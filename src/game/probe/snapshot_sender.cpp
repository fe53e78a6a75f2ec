#include "game/probe/snapshot_sender.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"

namespace vitrine::probing {
namespace {

constexpr std::size_t fast_link_message = 1 << 20;
constexpr std::size_t slow_link_message = 16 << 10;
constexpr std::size_t max_preview_bytes = 4 << 20;

std::uint64_t whole_nanoseconds(Clock::duration duration) {
  return static_cast<std::uint64_t>(std::chrono::nanoseconds(duration).count());
}

}  // namespace

void SnapshotSender::expect(std::uint64_t request) {
  expected_ = request;
  transfer_.reset();
}

void SnapshotSender::begin(GatheredSnapshot gathered) {
  const wire::RequestSnapshot& request = gathered.request;
  if (request.request != expected_) return;
  detail::EncodeOptions options{.compress = request.compress && detail::compression_available()};
  // The previews of cancelled requests may still be waiting to leave.
  const std::uint64_t unsent = channel_.queued() - channel_.sent();
  if (gathered.preview && unsent + gathered.preview->byte_count() <= max_preview_bytes) {
    channel_.send(pack(
        wire::ToConsole{wire::SnapshotPreview{request.request, gathered.snapshot.entity_count(),
                                              detail::encode_whole(*gathered.preview, options)}}));
  }
  if (base_ && base_->request != request.base) base_.reset();
  if (base_) options.base = base_->snapshot;
  channel_.send(pack(wire::ToConsole{wire::SnapshotBegin{
      request.request, base_.has_value(), options.compress, gathered.snapshot.byte_count(),
      whole_nanoseconds(gathered.wait), whole_nanoseconds(gathered.pause)}}));

  std::optional<Base> keep;
  if (request.keep) keep = Base{request.request, gathered.snapshot};
  transfer_ = Transfer{detail::SnapshotEncoder(std::move(gathered.snapshot), std::move(options)),
                       request.compress ? slow_link_message : fast_link_message, std::move(keep)};
}

void SnapshotSender::send_next() {
  VITRINE_ASSERT(sending(), "a snapshot is under way");
  auto& [encoder, message_size, keep, part, next_piece] = *transfer_;
  if (next_piece == part.pieces.size()) {
    part = encoder.next(std::min<std::size_t>(message_size, 256 << 10));
    next_piece = 0;
  }
  std::vector<wire::ByteSpan> pieces;
  for (std::size_t room = message_size; room > 0 && next_piece < part.pieces.size();) {
    wire::ByteSpan& piece = part.pieces[next_piece];
    pieces.push_back(piece.first(std::min(room, piece.size())));
    piece = piece.subspan(pieces.back().size());
    room -= pieces.back().size();
    if (piece.empty()) ++next_piece;
  }
  channel_.send_bulk(pieces, part.storage);

  if (next_piece == part.pieces.size() && encoder.done()) {
    base_ = std::move(keep);
    transfer_.reset();
  }
}

}  // namespace vitrine::probing
