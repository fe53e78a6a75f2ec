#include "game/recording/player.hpp"

#include "base/out_of_memory.hpp"
#include "game/recording/record_store.hpp"
#include "game/recording/replay_state.hpp"

#include <utility>
#include <vector>

namespace vitrine::recording {

// Stands in one frame, after some of its patches.
class Player::Cursor {
 public:
  static constexpr std::size_t all_patches = SIZE_MAX;

  explicit Cursor(std::shared_ptr<const Recording> played)
      : recording(std::move(played)), lens_(recording->lens_) {}

  Result<Snapshot> go(std::size_t position, std::size_t patches) {
    if (const Status status = recording->check_position(position); !status) return status.error();
    Result<Snapshot> snapshot = detail::within_memory("for it", [&] {
      const Status status = move(position, patches);
      return status ? state_.snapshot() : status.error();
    });
    if (snapshot) {
      snapshot->frame = recording->frames_[position].number;
      if (lens_) return lens_(std::move(*snapshot));
      return snapshot;
    }
    position_.reset();
    state_.clear();
    body_ = {};
    if (const auto damage = recording->damage_at(position)) {
      return recording->store_->error(recording->describe(*damage));
    }
    return recording->frame_error(position, snapshot.error().message);
  }

  // How many patches lead up to the end of a step.
  Result<std::size_t> patches_through(std::size_t position, std::size_t step) {
    if (counted_position_ != position) {
      const Result<FrameDetail> detail = recording->detail(position);
      if (!detail) return detail.error();
      counted_position_.reset();
      patch_counts_.clear();
      std::size_t count = 0;
      for (const Step& one : detail->steps) patch_counts_.push_back(count += one.changed ? 1 : 0);
      counted_position_ = position;
    }
    if (step < patch_counts_.size()) return patch_counts_[step];
    return recording->frame_error(position, "it has no step " + std::to_string(step));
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

  // A key that cannot be read is passed over if the frames before lead to the same state.
  Status start_at_key(const Recording::Place& place) {
    state_.clear();
    const std::vector<Recording::Place>& places = recording->places_;
    std::size_t start = place.first_position;
    Status status = load(place.key);
    while (!status && places[start].continues) {
      start = places[start - 1].first_position;
      status = load(places[start].key);
    }
    if (status) status = apply(1);
    return status ? enter(start) : status;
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

  Recording::Lens lens_;
  ReplayState state_;
  std::optional<std::size_t> position_;
  detail::Buffer body_;
  detail::ByteCursor rest_{{}};
  std::size_t applied_ = 0;
  std::optional<std::size_t> counted_position_;
  std::vector<std::size_t> patch_counts_;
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
  const Result<std::size_t> patches = cursor_->patches_through(position, step);
  if (!patches) return patches.error();
  return cursor_->go(position, *patches);
}

Result<Snapshot> Player::before_frame(std::size_t position) {
  Result<Snapshot> snapshot = cursor_->go(position, 0);
  if (snapshot && snapshot->frame != 0) --snapshot->frame;
  return snapshot;
}

}  // namespace vitrine::recording
