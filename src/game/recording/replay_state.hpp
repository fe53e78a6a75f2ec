#pragma once

#include "game/recording/record.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/schema_check.hpp"

#include <vitrine/snapshot.hpp>

#include <vector>

namespace vitrine::recording {

// A state that patches change in place. Its values are checked only when they are handed out, and
// a piece is copied only if it changes after that. After an error, clear() it.
class ReplayState {
 public:
  void clear();
  // Applies the patch at the cursor, which may hold anything.
  Status apply(detail::ByteCursor& in);
  Result<Snapshot> snapshot();

 private:
  struct Piece {
    detail::Buffer memory;
    std::size_t size = 0;
    bool handed_out = false;
  };
  struct Part {
    std::uint32_t rows = 0;
    std::vector<Piece> pieces;
    bool checked = false;  // and up to date in `shown_`
  };

  Status read_schema(Bytes bytes);
  Status read_layout(detail::ByteCursor& in);
  Status read_piece(Piece& piece, detail::ByteCursor& in, bool differences);
  Status show_blocks(std::size_t number, std::size_t& next_part);

  detail::BufferPool pool_;
  std::shared_ptr<const Schema> schema_;
  std::vector<std::byte> schema_bytes_;
  std::vector<detail::TypeTraits> traits_;
  std::optional<Snapshot> shown_;
  std::vector<Part> parts_;
  bool entities_checked_ = false;
};

}  // namespace vitrine::recording
