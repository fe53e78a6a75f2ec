#pragma once

#include "game/recording/limits.hpp"
#include "game/recording/record.hpp"

#include <memory>
#include <string>
#include <vector>

namespace vitrine::recording {

// Numbered records, in a file or in memory. Any thread may read them.
class RecordStore {
 public:
  virtual ~RecordStore() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual RecordKind kind(std::size_t record) const = 0;
  // Their errors name neither the recording nor the frame.
  virtual Result<detail::Buffer> head(std::size_t record) const = 0;
  virtual Result<detail::Buffer> body(std::size_t record) const = 0;
  // Says which recording a message is about.
  [[nodiscard]] virtual Error error(const std::string& message) const = 0;
};

[[nodiscard]] std::unique_ptr<const RecordStore> store_in_memory(std::vector<Record> records);

struct StoredFile {
  std::unique_ptr<const RecordStore> store;  // the records before the first that is not whole
  bool damaged = false;                      // That one is garbled rather than cut short.
};
Result<StoredFile> open_store(const std::string& path,
                              const detail::ListLimit& limit = record_limit);

}  // namespace vitrine::recording
