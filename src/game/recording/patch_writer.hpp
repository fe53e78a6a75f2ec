// A patch leads from one state to the next. Unlike a snapshot's delta it can be applied in place,
// so that replaying a step costs what the step changed, however large the World is.
#pragma once

#include "game/recording/live_state.hpp"
#include "game/recording/record.hpp"
#include "game/snapshot/heap_builder.hpp"

#include <vitrine/snapshot.hpp>

#include <span>

namespace vitrine::recording {

inline constexpr unsigned patch_has_schema = 1;
inline constexpr unsigned patch_has_layout = 2;
// Its runs hold what to add to each old byte, which compresses far better than the new bytes.
inline constexpr unsigned patch_has_differences = 4;

// Appends patches to one body. Each call returns false, and appends nothing, if nothing differs.
class PatchWriter {
 public:
  // A null `base` gives a key.
  bool add(const Snapshot* base, const Snapshot& state);
  bool add(const Snapshot& base, std::span<const ColumnUpdate> updates);
  // Makes the last patch, or else a new one, also change an attachment that it has left alone.
  void amend(const Snapshot& state, std::size_t attachment, Bytes bytes);

  [[nodiscard]] Bytes bytes() const { return out_.bytes(); }
  void clear() { out_.clear(); }

 private:
  void add_layout(const Snapshot* base, const Snapshot& state, std::vector<std::size_t>& partners);
  void add_piece(std::size_t part, std::uint32_t rows, std::size_t piece, Bytes before,
                 Bytes after);
  void add_number(std::uint64_t number);
  void add_sized(Bytes bytes);
  bool finish(std::size_t start);

  detail::HeapBuilder out_;
};

}  // namespace vitrine::recording
