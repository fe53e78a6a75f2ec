#include "game/snapshot/progress.hpp"

#include <cmath>
#include <type_traits>

namespace vitrine::detail {
namespace {

constexpr std::uint64_t progress_version = 1;

// The layout, once for both directions.
template <class Io, class T>
void visit_members(Io& io, T& value) {
  using Type = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Type, Bookmark>) {
    io(value.name, value.site, value.slot);
  } else if constexpr (std::is_same_v<Type, Progress::Phase>) {
    io(value.name, value.elapsed, value.owed, value.has_run);
  } else if constexpr (std::is_same_v<Type, Progress::Clocks>) {
    io(value.systems, value.elapsed, value.phases);
  } else if constexpr (std::is_same_v<Type, Progress::Reader>) {
    io(value.bookmark, value.label, value.unread, value.lost);
  } else if constexpr (std::is_same_v<Type, Progress::Readers>) {
    io(value.event, value.readers);
  } else if constexpr (std::is_same_v<Type, Progress::Word>) {
    io(value.number, value.bits);
  } else if constexpr (std::is_same_v<Type, Progress::Term>) {
    io(value.change, value.component, value.indices, value.removed);
  } else if constexpr (std::is_same_v<Type, Progress::Filter>) {
    io(value.bookmark, value.system, value.use, value.parked, value.terms);
  } else if constexpr (std::is_same_v<Type, Progress::Unsettled>) {
    io(value.component, value.indices, value.bytes);
  } else if constexpr (std::is_same_v<Type, Progress::Blank>) {
    io(value.component, value.tables);
  } else {
    io(value.shows_unsaved, value.schedules, value.events, value.filters, value.unsettled,
       value.blanks);
  }
}

template <class T>
concept StoredAsItIs = std::is_scalar_v<T> || std::is_same_v<T, Entity>;

class ProgressWriter {
 public:
  explicit ProgressWriter(ByteSink& sink) : sink_(sink) {}

  template <class... Ts>
  void operator()(const Ts&... values) {
    (write(values), ...);
  }

 private:
  void write(const std::string& text) { sink_.text(text); }
  template <class T>
  void write(const std::vector<T>& list) {
    sink_.varint(list.size());
    if constexpr (StoredAsItIs<T>) {
      sink_.append(std::as_bytes(std::span{list}));
    } else {
      for (const T& item : list) write(item);
    }
  }
  template <class T>
  void write(const T& value) {
    if constexpr (StoredAsItIs<T>) {
      sink_.fixed(value);
    } else {
      visit_members(*this, value);
    }
  }

  ByteSink& sink_;
};

class ProgressReader {
 public:
  explicit ProgressReader(ByteCursor& cursor) : cursor_(cursor) {}

  template <class... Ts>
  void operator()(Ts&... values) {
    (read(values), ...);
  }

 private:
  void read(std::string& text) { text = cursor_.text(); }
  void read(bool& flag) { flag = cursor_.fixed<std::uint8_t>() != 0; }
  void read(double& seconds) {
    seconds = cursor_.fixed<double>();
    if (!std::isfinite(seconds)) cursor_.fail();
  }
  void read(Progress::Change& change) {
    change = cursor_.fixed<Progress::Change>();
    if (change > Progress::Change::removed) cursor_.fail();
  }
  void read(Progress::Use& use) {
    use = cursor_.fixed<Progress::Use>();
    if (use > Progress::Use::edits) cursor_.fail();
  }
  template <class T>
  void read(std::vector<T>& list) {
    for (std::size_t left = cursor_.count(); left != 0 && cursor_.ok(); --left)
      read(list.emplace_back());
  }
  template <class T>
  void read(T& value) {
    if constexpr (StoredAsItIs<T>) {
      value = cursor_.fixed<T>();
    } else {
      visit_members(*this, value);
    }
  }

  ByteCursor& cursor_;
};

}  // namespace

void encode_progress(const Progress& progress, ByteSink& sink) {
  ProgressWriter{sink}(progress_version, progress);
}

std::optional<std::size_t> find_progress(const Snapshot& snapshot) {
  for (std::size_t at = 0; at < snapshot.attachments.size(); ++at) {
    if (snapshot.attachments[at].name == progress_attachment) return at;
  }
  return std::nullopt;
}

Result<std::optional<Progress>> read_progress(const Snapshot& snapshot) {
  const std::optional<std::size_t> stored = find_progress(snapshot);
  if (!stored) return std::optional<Progress>{};
  ByteCursor cursor{snapshot.attachments[*stored].bytes};
  if (cursor.fixed<std::uint64_t>() > progress_version)
    return Error{"the snapshot was saved by a newer version of Vitrine"};
  std::optional<Progress> progress{std::in_place};
  ProgressReader{cursor}(*progress);
  if (!cursor.ok() || cursor.remaining() != 0)
    return Error{"the snapshot's record of clocks and readers is damaged"};
  return progress;
}

}  // namespace vitrine::detail
