// How far a World's systems and readers have got: what a replay needs besides the entities. It is
// the attachment "vitrine.progress", which docs/snapshot-format.md describes. Each structure is
// stored as its members, so their order is part of the format; but see ProgressLayout.
#pragma once

#include <vitrine/snapshot.hpp>

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace vitrine::detail {

inline constexpr std::string_view progress_attachment = "vitrine.progress";

// Names a reader of events or changes, in a way that holds from one run to the next.
struct Bookmark {
  std::uint64_t name = 0;  // A hash of its system, and of what it reads.
  std::uint64_t site = 0;  // A hash of where in the source it was made; 0 for a parameter.
  std::uint32_t slot = 0;  // Among those that agree in both.

  friend auto operator<=>(const Bookmark&, const Bookmark&) = default;
};

struct Progress {
  struct Phase {
    std::string name;
    double elapsed = 0;
    double owed = 0;  // Seconds that have passed but have not been stepped.
    bool has_run = false;
  };
  // Where in a frame the snapshot was taken.
  struct Place {
    std::string phase;         // Empty between frames.
    std::uint64_t system = 0;  // A hash of its name.
    bool has_run = false;
    std::uint32_t step = 0;  // How many steps of that phase came before, in this frame.
    double delta = 0;
    double blend = 0;
  };
  struct Clocks {
    std::vector<std::uint64_t> systems;  // Hashes of their names, ascending.
    double elapsed = 0;
    std::vector<Phase> phases;
    Place place{};
  };

  struct Reader {
    Bookmark bookmark;
    std::string label;  // For people.
    std::uint64_t unread = 0;
    std::uint64_t lost = 0;  // Events that were dropped before it read them.
  };
  struct Readers {
    std::string event;
    std::vector<Reader> readers;
  };

  // A place in the source that makes a new reader in each frame.
  struct InlineReader {
    Bookmark bookmark;
    std::string label;
    std::uint64_t unread = 0;
    std::uint32_t frames_left = 0;
  };
  struct InlineReaders {
    std::string event;
    std::uint64_t shown = 0;  // How many of the newest events a new reader gets.
    std::vector<InlineReader> readers;
  };

  // 64 entity indices, from 64 times `number` on.
  struct Word {
    std::uint32_t number = 0;
    std::uint64_t bits = 0;
  };
  enum class Change : std::uint8_t { added, changed, removed };
  // What one term of a change filter has yet to see.
  struct Term {
    Change change = Change::added;
    std::string component;
    std::vector<Word> indices;
    std::vector<Entity> removed;
  };
  // What is known of a filter's loops. Each outweighs those before it.
  enum class Use : std::uint8_t { none_yet, looks, may_edit, builds_unsaved, edits };
  struct Filter {
    Bookmark bookmark;
    std::uint64_t system = 0;  // A hash of the name of the one that it runs in.
    Use use = Use::none_yet;
    bool parked = false;  // It is written inline, and no query holds it between two loops.
    std::vector<Term> terms;
  };

  // Values that have been written since change filters last looked, as they were then.
  struct Unsettled {
    std::string component;
    std::vector<std::uint32_t> indices;
    std::vector<std::byte> bytes;
  };

  // A component that is not saved, and the tables whose entities get a default one.
  struct Blank {
    std::string component;
    std::vector<std::uint32_t> tables;
  };

  bool shows_unsaved = false;  // The snapshot has the types that are not saved, too.
  std::vector<Clocks> schedules;
  std::vector<Readers> events;
  std::vector<Filter> filters;
  std::vector<Unsettled> unsettled;
  std::vector<Blank> blanks;
  std::vector<InlineReaders> inline_readers;
  std::string input;  // See PendingInput.

  [[nodiscard]] bool is_within_frame() const;
};

void encode_progress(const Progress& progress, ByteSink& sink);
// Its place among the attachments.
[[nodiscard]] std::optional<std::size_t> find_progress(const Snapshot& snapshot);
// Nothing if the snapshot has no such attachment.
Result<std::optional<Progress>> read_progress(const Snapshot& snapshot);

}  // namespace vitrine::detail
