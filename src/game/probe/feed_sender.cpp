#include "game/probe/feed_sender.hpp"

#include "base/checksum.hpp"
#include "base/lists.hpp"
#include "game/snapshot/encoder.hpp"
#include "game/wire/predicate.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::probing {
namespace {

// However much is followed, the game spends at most about this share of its time on one feed.
constexpr int game_time_per_pause = 10;

// While it matches, the probe's thread serves nothing else.
struct MatchingTime {
  Clock::time_point start = Clock::now();

  [[nodiscard]] Clock::duration spent() const { return Clock::now() - start; }
  [[nodiscard]] bool stop_requested() const { return spent() > std::chrono::milliseconds(500); }
};

Clock::duration feed_period(wire::Feed feed) {
  using std::chrono::milliseconds;
  if (feed == wire::Feed::statistics || feed == wire::Feed::matches) return milliseconds(200);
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
  sort_unique(entities);
  follow_ = std::make_shared<const wire::Follow>(std::move(request));
  once_ = once;
  due_ = {};
  asked_ = nullptr;
  if (follow_->on) return;
  order(mailbox_, std::exchange(follow_, nullptr));
  last_rows_.reset();
}

void FeedSender::follow(wire::FollowMatches request) {
  where_ = std::move(request.where);
  follow({.feed = wire::Feed::matches, .on = request.on, .serial = request.serial});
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
    if (gathered.follow->feed != wire::Feed::matches)
      return send_rows(*gathered.follow, std::move(*rows));
    // A copy that was made for an earlier query may be from before an edit.
    if (gathered.follow == follow_) send_matches(*rows);
    return;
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

void FeedSender::send_matches(const Snapshot& world) {
  const MatchingTime time;
  const analysis::RowIndex index(world);
  analysis::RowMask rows(index.row_count(), true);
  narrow(index, *condition_of(where_, index.schema(), channel_.version()), rows, time);
  wire::Matches matches{follow_->serial,
                        !time.stop_requested() && rows.count() <= wire::max_listed_matches};
  if (matches.complete) matches.entities = index.entities(analysis::RowList(std::move(rows)));
  std::ranges::sort(matches.entities);
  due_ = std::max(due_, time.start + time.spent() * game_time_per_pause);
  if (matches != last_matches_) queue(last_matches_.emplace(std::move(matches)));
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
