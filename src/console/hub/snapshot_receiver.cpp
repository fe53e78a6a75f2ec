#include "console/hub/snapshot_receiver.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace vitrine::hub {
namespace {

constexpr std::chrono::seconds spare_memory_lifetime{10};

double in_milliseconds(std::chrono::duration<double, std::milli> duration) {
  return duration.count();
}

}  // namespace

void SnapshotReceiver::expect(wire::RequestSnapshot& request) {
  drop(request_);
  request_ = request.request;
  requested_at_ = Clock::now();
  if (request.keep) request.base = base_request_;
}

void SnapshotReceiver::drop(std::uint64_t request) {
  if (request != request_) return;
  request_ = 0;
  decoder_.reset();
  tidy_at_ = Clock::now() + spare_memory_lifetime;
}

void SnapshotReceiver::begin(const wire::SnapshotBegin& begin, PeerReports& reports) {
  decoder_.reset();
  if (request_ == 0 || begin.request != request_) return;
  begin_ = begin;
  decoder_.emplace(detail::DecodeOptions{.pool = pool_, .base = base_});
  decoding_ = {};
  wire_bytes_ = 0;
  reports.on_progress(request_, 0, begin_.bytes);
}

Result<bool> SnapshotReceiver::receive(PeerReports& reports) {
  std::array<std::byte, 16 << 10> unwanted;
  const Result<std::size_t> count = channel_.receive_bulk(decoder_ ? decoder_->space() : unwanted);
  if (!count) return count.error();
  if (*count == 0 || !decoder_) return *count > 0;

  wire_bytes_ += *count;
  const Clock::time_point start = Clock::now();
  const Status status = decoder_->commit(*count);
  decoding_ += Clock::now() - start;
  if (!status) {
    fail(status.error(), reports);
  } else if (decoder_->done()) {
    finish(reports);
  } else {
    const double done = decoder_->progress() * static_cast<double>(begin_.bytes >> 1);
    reports.on_progress(request_, static_cast<std::uint64_t>(done) << 1, begin_.bytes);
  }
  return true;
}

void SnapshotReceiver::finish(PeerReports& reports) {
  const Clock::time_point start = Clock::now();
  Result<Snapshot> snapshot = decoder_->finish();
  if (!snapshot) return fail(snapshot.error(), reports);
  const Clock::time_point end = Clock::now();

  SnapshotTimings timings{.wait_ms = static_cast<double>(begin_.wait_ns) / 1e6,
                          .pause_ms = static_cast<double>(begin_.pause_ns) / 1e6,
                          .decode_ms = in_milliseconds(decoding_ + (end - start)),
                          .bytes = snapshot->byte_count(),
                          .wire_bytes = wire_bytes_,
                          .compressed = begin_.compressed,
                          .delta = begin_.delta};
  timings.send_ms = std::max(0.0, in_milliseconds(end - requested_at_) - timings.wait_ms -
                                      timings.pause_ms - timings.decode_ms);
  base_ = *snapshot;
  base_request_ = request_;
  drop(request_);
  reports.on_snapshot(base_request_, Capture{std::move(*snapshot), timings});
}

void SnapshotReceiver::fail(const Error& error, PeerReports& reports) {
  const std::uint64_t request = request_;
  drop(request);
  base_request_ = 0;
  reports.on_snapshot(request, Error{"the game sent a bad snapshot: " + error.message});
}

Clock::time_point SnapshotReceiver::tidy(Clock::time_point now) {
  if (now >= tidy_at_) {
    pool_.trim();
    tidy_at_ = wire::never;
  }
  return tidy_at_;
}

}  // namespace vitrine::hub
