#include "recording/player.hpp"

#include "recording/record_store.hpp"
#include "recording/replay_state.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::recording {

// Stands in one frame, after some of its patches.
class Player::Cursor {
 public:
  static constexpr std::size_t all_patches = SIZE_MAX;

  explicit Cursor(std::shared_ptr<const Recording> played) : recording(std::move(played)) {}

  Result<Snapshot> go(std::size_t position, std::size_t patches) {
    if (const Status status = recording->check_position(position); !status) return status.error();
    Status status = move(position, patches);
    Result<Snapshot> snapshot = status ? state_.snapshot() : status.error();
    if (snapshot) {
      snapshot->frame = recording->frames_[position].number;
      return snapshot;
    }
    position_.reset();
    if (const auto damage = recording->damage_at(position)) {
      return recording->store_->error(recording->describe(*damage));
    }
    return recording->frame_error(position, snapshot.error().message);
  }

  const std::shared_ptr<const Recording> recording;

 private:
  [[nodiscard]] bool can_walk_to(std::size_t position, std::size_t patches) const {
    if (!position_ || position < *position_) return false;
    if (position == *position_) return patches >= applied_;
    const Recording::Place& place = recording->places_[position];
    return *position_ >= place.first_position || (position == *position_ + 1 && place.continues);
  }

  Status move(std::size_t position, std::size_t patches) {
    if (!can_walk_to(position, patches)) {
      if (Status status = start_at_key(recording->places_[position]); !status) return status;
    }
    for (std::size_t at = *position_; at < position; ++at) {
      if (Status status = apply(all_patches); !status) return status;
      if (Status status = enter(at + 1); !status) return status;
    }
    return apply(patches);
  }

  Status start_at_key(const Recording::Place& place) {
    state_.clear();
    Status status = load(place.key);
    if (status) {
      status = apply(1);
    } else if (recording->places_[place.first_position].continues) {
      position_.reset();
      status = move(place.first_position - 1, all_patches);
    }
    if (!status) return status;
    return enter(place.first_position);
  }

  Status enter(std::size_t position) {
    position_ = position;
    return load(recording->places_[position].frame);
  }

  Status load(std::size_t record) {
    Result<detail::Buffer> body = recording->store_->body(record);
    if (!body) return body.error();
    body_ = std::move(*body);
    rest_ = detail::ByteCursor(body_.bytes);
    applied_ = 0;
    return {};
  }

  Status apply(std::size_t patches) {
    for (; applied_ < patches && (patches != all_patches || rest_.remaining() != 0); ++applied_) {
      if (Status status = state_.apply(rest_); !status) return status;
    }
    return {};
  }

  ReplayState state_;
  std::optional<std::size_t> position_;
  detail::Buffer body_;
  detail::ByteCursor rest_{{}};
  std::size_t applied_ = 0;
};

Player::Player(std::shared_ptr<const Recording> recording)
    : cursor_(std::make_unique<Cursor>(std::move(recording))) {}
Player::Player(Player&&) noexcept = default;
Player& Player::operator=(Player&&) noexcept = default;
Player::~Player() = default;

Result<Snapshot> Player::frame(std::size_t position) {
  return cursor_->go(position, Cursor::all_patches);
}

Result<Snapshot> Player::after_step(std::size_t position, std::size_t step) {
  const Result<FrameDetail> detail = cursor_->recording->detail(position);
  if (!detail) return detail.error();
  if (step >= detail->steps.size()) {
    return cursor_->recording->frame_error(position, "it has no step " + std::to_string(step));
  }
  const std::span<const Step> taken = std::span(detail->steps).first(step + 1);
  const auto patches =
      std::count_if(taken.begin(), taken.end(), [](const Step& one) { return one.changed; });
  return cursor_->go(position, static_cast<std::size_t>(patches));
}

Result<Snapshot> Player::before_frame(std::size_t position) {
  Result<Snapshot> snapshot = cursor_->go(position, 0);
  if (snapshot && snapshot->frame != 0) --snapshot->frame;
  return snapshot;
}

}  // namespace vitrine::recording
