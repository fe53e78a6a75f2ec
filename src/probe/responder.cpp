#include "probe/responder.hpp"

#include "probe/guarded.hpp"
#include "probe/heap_size.hpp"

#include <utility>

namespace vitrine::probing {
namespace {

constexpr std::size_t preview_rows = 200;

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

void Responder::serve(const Work& work) {
  if (std::exchange(session_, work.session) != work.session) {
    editor_.forget_receipts();
    source_.release_memory();
    switch_systems({});
  }
  if (work.systems_off) switch_systems(*work.systems_off);
  for (const wire::EditRequest& edit : work.edits) {
    mailbox_.deliver(work.session, wire::ToConsole{editor_.apply(edit)});
  }
  for (const FollowPointer& follow : work.feeds) {
    const auto failed = [&](std::string reason) -> Answer {
      return GatheredFeed{follow, wire::ToConsole{wire::Failure{0, std::move(reason)}}};
    };
    mailbox_.deliver(work.session, guarded([&] { return gather(follow); }, failed));
  }
  if (work.snapshot) {
    const auto failed = [&](std::string reason) -> Answer {
      return wire::ToConsole{wire::Failure{work.snapshot->request.request, std::move(reason)}};
    };
    mailbox_.deliver(work.session, guarded([&] { return gather(*work.snapshot); }, failed));
  }
}

void Responder::switch_systems(const SystemNames& off) {
  for (const std::string& name : systems_off_) {
    if (!off.contains(name)) source_.set_system_enabled(name, true);
  }
  for (const std::string& name : off) {
    if (!systems_off_.contains(name)) source_.set_system_enabled(name, false);
  }
  systems_off_ = off;
}

Snapshot Responder::labelled(Snapshot snapshot) {
  snapshot.name = name_;
  snapshot.frame = frame();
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
  } else if (Result<Snapshot> rows = source_.snapshot_of(follow->entities)) {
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
