#pragma once

#include "game/recording/record.hpp"

#include <optional>
#include <vector>

namespace vitrine::hub {

// Cuts a game's stream of bytes into checked records.
class RecordReceiver {
 public:
  // The records that these bytes complete.
  Result<std::vector<recording::Record>> add(recording::Bytes bytes);

 private:
  Status make_room();

  detail::BufferPool pool_;
  recording::RecordHeader::Encoded encoded_{};
  std::optional<recording::RecordHeader> header_;
  detail::Buffer record_;
  std::size_t filled_ = 0;
};

}  // namespace vitrine::hub
