#include "game/probe/feed_sender.hpp"

#include "base/checksum.hpp"
#include "game/snapshot/encoder.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::probing {
namespace {

// However much is followed, the game spends at most about this share of its time on one feed.
constexpr int game_time_per_pause = 10;

Clock::duration feed_period(wire::Feed feed) {
  using std::chrono::milliseconds;
  if (feed == wire::Feed::statistics) return milliseconds(200);
  return milliseconds(feed == wire::Feed::systems ? 100 : 32);
}

void order(Mailbox& mailbox, FollowPointer feed) {
  mailbox.change_work([&](Work& work) {
    std::erase_if(work.feeds, [&](const FollowPointer& old) { return old->feed == feed->feed; });
    if (feed->on) work.feeds.push_back(std::move(feed));
  });
}

void drop_resources(Snapshot& rows) {
  std::erase_if(rows.pools, [&](const Pool& pool) {
    const Role role = rows.schema->components[pool.component].role;
    return role == Role::resource || role == Role::event;
  });
}

std::uint64_t hash_of_values(Snapshot rows) {
  rows.frame = 0;
  return detail::hash_bytes(detail::encode_whole(rows, {}));
}

}  // namespace

void FeedSender::follow(wire::Follow request, bool once) {
  if (once_ && !request.on) return;
  std::vector<Entity>& entities = request.entities;
  std::sort(entities.begin(), entities.end());
  entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
  follow_ = std::make_shared<const wire::Follow>(std::move(request));
  once_ = once;
  due_ = {};
  asked_ = nullptr;
  if (follow_->on) return;
  order(mailbox_, std::exchange(follow_, nullptr));
  last_rows_.reset();
}

Clock::time_point FeedSender::ask(Clock::time_point now) {
  if (!follow_ || asked_ || channel_.sent() < queued_until_) return wire::never;
  if (now < due_) return due_;
  asked_at_ = now;
  order(mailbox_, asked_ = follow_);
  return wire::never;
}

void FeedSender::send(GatheredFeed gathered) {
  if (!follow_) return;
  if (gathered.follow == asked_) {
    // One long pause may be the scheduler's doing; two in a row are the feed's.
    const Clock::duration pause = std::min(gathered.pause, last_pause_);
    last_pause_ = gathered.pause;
    due_ = asked_at_ + std::max(feed_period(asked_->feed), pause * game_time_per_pause);
    asked_ = nullptr;
    if (once_) follow_ = nullptr;
  }
  if (Snapshot* rows = std::get_if<Snapshot>(&gathered.content)) {
    return send_rows(*gathered.follow, std::move(*rows));
  }
  const auto& message = *std::get_if<wire::ToConsole>(&gathered.content);
  if (const auto* failure = std::get_if<wire::Failure>(&message)) return send_failure(*failure);
  queue(message);
}

void FeedSender::send_rows(const wire::Follow& request, Snapshot rows) {
  if (request.feed == wire::Feed::watches) drop_resources(rows);
  if (rows.byte_count() > wire::max_large_payload / 2) {
    return send_failure({0, "the entities and resources on screen are too large to follow live"});
  }
  const std::uint64_t hash = hash_of_values(rows);
  if (last_rows_ && hash == last_hash_ && request.serial == last_serial_) return;

  detail::EncodeOptions options{.compress = request.compress};
  if (request.compress) options.base = last_rows_;
  queue(wire::Rows{request.feed, request.serial, options.base.has_value(),
                   detail::encode_whole(rows, options)});
  last_rows_ = std::move(rows);
  last_serial_ = request.serial;
  last_hash_ = hash;
}

void FeedSender::send_failure(const wire::Failure& failure) {
  if (!failing_) queue(failure);
  failing_ = true;
  due_ = Clock::now() + std::chrono::seconds(1);
}

void FeedSender::queue(const wire::ToConsole& message) {
  wire::Packet packet = pack(message);
  if (!packet.within_limits()) {
    return send_failure({0, "a live report is too large to send"});
  }
  channel_.send(std::move(packet));
  queued_until_ = channel_.queued();
  failing_ = false;
}

}  // namespace vitrine::probing
