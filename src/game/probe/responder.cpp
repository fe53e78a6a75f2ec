#include "game/probe/responder.hpp"

#include "game/probe/guarded.hpp"
#include "game/probe/heap_size.hpp"

#include <utility>

namespace vitrine::probing {
namespace {

constexpr std::size_t preview_rows = 200;
constexpr const char* unreadable =
    "the World cannot be shown, since the misuse came while it was half changed";

std::vector<Entity> first_entities(const Snapshot& snapshot) {
  std::vector<Entity> entities;
  for (const Table& table : snapshot.tables) {
    for (const Block& block : table.blocks) {
      for (const Entity entity : block.entities) {
        if (entities.size() == preview_rows) return entities;
        entities.push_back(entity);
      }
    }
  }
  return entities;
}

}  // namespace

void Responder::serve(Work& work) {
  if (std::exchange(session_, work.session) != work.session) {
    editor_.finish_value();
    editor_.forget_receipts();
    switch_systems({});
  }
  if (work.release_memory) source_.release_memory();
  if (work.systems_off) switch_systems(*work.systems_off);
  apply_edits(work);
  gather_all(work);
}

void Responder::apply_edits(Work& work) {
  for (; !work.edits.empty(); work.edits.erase(work.edits.begin())) {
    // Beforehand, since an observer may make a misuse of it.
    std::string before = last_edit_;
    note_edit(edit_text(work.edits.front().edit));
    editing_ = true;
    wire::EditResult result = editor_.apply(work.edits.front());
    editing_ = false;
    if (!result.applied) last_edit_ = std::move(before);
    mailbox_.deliver(work.session, wire::ToConsole{std::move(result)});
  }
}

void Responder::gather_all(const Work& work) {
  const auto attempt = [&](const auto& order, const auto& failed) {
    const auto job = [&] { return gather(order); };
    mailbox_.deliver(work.session, readable_ ? guarded(job, failed) : failed(unreadable));
  };
  for (const FollowPointer& follow : work.feeds) {
    attempt(follow, [&](std::string reason) -> Answer {
      return GatheredFeed{follow, wire::ToConsole{wire::Failure{0, std::move(reason)}}};
    });
  }
  if (!work.snapshot) return;
  attempt(*work.snapshot, [&](std::string reason) -> Answer {
    return wire::ToConsole{wire::Failure{work.snapshot->request.request, std::move(reason)}};
  });
}

void Responder::note_edit(const std::string& what) {
  last_edit_ = what + ", after frame " + std::to_string(frame());
}

void Responder::note_rewind() {
  editor_.forget_receipts();
  last_edit_ = "Rewind to frame " + std::to_string(frame());
}

void Responder::halt(std::string reason, bool readable) {
  halted_ = std::move(reason);
  readable_ = readable;
}

void Responder::serve_halted(const Work& work) {
  if (work.rewind) mailbox_.deliver(work.session, wire::ToConsole{wire::Rewound{halted_}});
  for (std::size_t left = work.edits.size(); left > 0; --left) {
    mailbox_.deliver(work.session, wire::ToConsole{wire::EditResult{.message = halted_}});
  }
  gather_all(work);
}

void Responder::switch_systems(const SystemNames& off) {
  for (const std::string& name : systems_off_) {
    if (!off.contains(name)) source_.set_system_enabled(name, true);
  }
  for (const std::string& name : off) {
    if (systems_off_.contains(name)) continue;
    source_.set_system_enabled(name, false);
    note_edit("Switch off \"" + name + '"');
  }
  systems_off_ = off;
}

Snapshot Responder::labelled(Snapshot snapshot) {
  snapshot.name = name_;
  snapshot.frame = frame();
  program_.add_to(snapshot);
  return snapshot;
}

Answer Responder::gather(const SnapshotOrder& order) {
  const Clock::time_point start = Clock::now();
  Result<Snapshot> whole = source_.snapshot();
  if (!whole) return wire::ToConsole{wire::Failure{order.request.request, whole.error().message}};
  GatheredSnapshot gathered{order.request, labelled(std::move(*whole))};
  if (order.request.preview && gathered.snapshot.entity_count() > preview_rows) {
    Result<Snapshot> preview = source_.snapshot_of(first_entities(gathered.snapshot));
    if (preview) gathered.preview = labelled(std::move(*preview));
  }
  gathered.wait = start - order.received;
  gathered.pause = Clock::now() - start;
  return gathered;
}

Answer Responder::gather(const FollowPointer& follow) {
  const Clock::time_point start = Clock::now();
  GatheredFeed gathered{follow};
  if (follow->feed == wire::Feed::statistics) {
    gathered.content = wire::ToConsole{statistics()};
  } else if (follow->feed == wire::Feed::systems) {
    gathered.content = wire::ToConsole{wire::SystemsReport{frame(), source_.systems()}};
  } else if (Result<Snapshot> rows = follow->feed == wire::Feed::matches
                                         ? source_.snapshot()
                                         : source_.snapshot_of(follow->entities)) {
    gathered.content = labelled(std::move(*rows));
  } else {
    gathered.content = wire::ToConsole{wire::Failure{0, rows.error().message}};
  }
  gathered.pause = Clock::now() - start;
  return gathered;
}

wire::Statistics Responder::statistics() {
  const Census census = source_.census();
  const HeapSize heap = measure_heap(census.runs);
  return {frame(),    census.entities, census.components, census.bytes + heap.bytes,
          heap.bytes, heap.estimated};
}

}  // namespace vitrine::probing
