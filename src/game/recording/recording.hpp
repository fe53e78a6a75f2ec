#pragma once

#include "game/recording/frame.hpp"

#include <vitrine/snapshot.hpp>
#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace vitrine::recording {

class RecordStore;

// The positions of frames whose values are lost: a damaged one, and those that build on it.
struct Damage {
  std::size_t first = 0;
  std::size_t last = 0;
};

// The frames of a .vrec file, or of a live game's past. It never changes, and any thread may read
// it. A frame is named by its position in frames(); a Player gives its values.
class Recording {
 public:
  // Reads only the frames' headings. A file that is cut off opens up to its last whole frame, which
  // may be none, and notes() says so. Every error starts with the path.
  static Result<std::shared_ptr<const Recording>> open(const std::string& path);
  // What it means if the store lacks a record that ends it.
  enum class Ending : std::uint8_t { open, required, damaged };
  Recording(std::unique_ptr<const RecordStore> store, Ending ending);
  ~Recording();

  // Changes each state that a Player gives. Every Player has a copy of its own.
  using Lens = std::function<Snapshot(Snapshot)>;
  // The same frames, with `lens` in place of any that this has.
  [[nodiscard]] std::shared_ptr<const Recording> seen_through(Lens lens) const;

  [[nodiscard]] std::span<const FrameSummary> frames() const { return frames_; }
  // The last frame with this number: after a rewind there may be several.
  [[nodiscard]] std::optional<std::size_t> find_number(std::uint64_t number) const;
  // Positions shift as a live game's past moves on, and serials do not.
  [[nodiscard]] std::optional<std::size_t> find_serial(std::uint64_t serial) const;
  Result<FrameDetail> detail(std::size_t position) const;

  // How many frames are missing between the first one and the last.
  [[nodiscard]] std::uint64_t dropped() const { return dropped_; }
  // Whether frames are missing after the last one, or may be.
  [[nodiscard]] bool cut_off() const { return loss_.has_value(); }
  [[nodiscard]] const std::optional<Loss>& loss() const { return loss_; }
  [[nodiscard]] const std::optional<Crash>& crash() const { return crash_; }
  // What to tell the user: that it is cut off, has gaps, or ends in a crash; and after those, the
  // damage that has come to light so far.
  [[nodiscard]] std::vector<std::string> notes() const;
  // The damage that spoils this frame. It reads back to a key, so ask only once a Player has
  // failed.
  [[nodiscard]] std::optional<Damage> damage_at(std::size_t position) const;
  // The same, of the damage that has come to light so far. It reads nothing.
  [[nodiscard]] std::optional<Damage> known_damage_at(std::size_t position) const;

 private:
  friend class Player;
  class Indexer;

  // Numbers of records in the store.
  struct Place {
    std::size_t frame = 0;
    std::size_t key = 0;
    std::size_t first_position = 0;  // of the frames that follow that key
    bool continues = false;          // It starts from the state in which the frame before ended.
    std::optional<std::size_t> systems;  // The first of a run of equal lists.
  };

  Recording(const Recording& other, Lens lens);
  [[nodiscard]] std::string describe(Damage damage) const;
  void write_notes(Ending ending, const std::string& cause);
  Result<std::shared_ptr<const SystemList>> systems_in(std::optional<std::size_t> record) const;
  Result<FrameDetail> read_detail(const Place& place) const;
  Status check_position(std::size_t position) const;
  [[nodiscard]] Error frame_error(std::size_t position, const std::string& message) const;

  std::shared_ptr<const RecordStore> store_;
  Lens lens_;
  std::vector<FrameSummary> frames_;
  std::vector<Place> places_;
  std::uint64_t dropped_ = 0;
  std::optional<Loss> loss_;
  std::optional<Crash> crash_;
  std::vector<std::string> notes_;
  // Only the list last asked for is kept: a packed file can hold a great many.
  mutable std::mutex systems_mutex_;
  mutable std::optional<std::size_t> systems_record_;
  mutable std::shared_ptr<const SystemList> systems_ = std::make_shared<SystemList>();
  mutable std::mutex damage_mutex_;
  mutable std::map<std::size_t, std::size_t> damage_;  // from first to last
};

// "the game crashed (signal 6, an abort) in "heal", after frame 12"
[[nodiscard]] std::string describe_crash(const Crash& crash);
// "62 later frames were lost", "at least 1 later frame was lost"; nothing if none were counted.
[[nodiscard]] std::string loss_text(const Loss& loss);

// Whether the bytes start as a .vrec file does. Eight are enough.
[[nodiscard]] bool has_recording_magic(std::span<const std::byte> bytes);

}  // namespace vitrine::recording
