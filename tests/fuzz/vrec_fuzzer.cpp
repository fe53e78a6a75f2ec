// The input is a .vrec file. Its checksums are repaired, except that a body's may be 0.
#include <algorithm>
#include <cstdint>
#include <tuple>

#include "base/checksum.hpp"
#include "console/history/divergence.hpp"
#include "console/history/doctor.hpp"
#include "console/history/history.hpp"
#include "console/history/search.hpp"
#include "fuzz/console_uses.hpp"
#include "fuzz/harness.hpp"
#include "fuzz/schema_mutation.hpp"
#include "fuzz/snapshot_chunks.hpp"
#include "game/recording/packing.hpp"
#include "game/recording/patch_writer.hpp"
#include "game/recording/player.hpp"
#include "support/files.hpp"

namespace {

using namespace vitrine;
using namespace vitrine::fuzz;
using namespace vitrine::recording;
using detail::load_bytes;
using detail::store_bytes;
using diagnosis::SharedRecording;

struct LooseRecord {
  std::uint32_t kind = 0;
  bool damaged = false;
  ByteVector head;
  ByteVector body;
};

struct LooseFile {
  ByteVector start;
  std::vector<LooseRecord> records;
  ByteVector rest;  // from the first record that is cut off
};

LooseFile take_apart(Bytes bytes) {
  const auto take = [&](std::size_t size) {
    const Bytes taken = bytes.first(std::min(size, bytes.size()));
    bytes = bytes.subspan(taken.size());
    return ByteVector(taken.begin(), taken.end());
  };
  LooseFile file{take(sizeof(FileHeader))};
  while (bytes.size() >= RecordHeader::size) {
    const std::size_t left = bytes.size() - RecordHeader::size;
    const auto head = load_bytes<std::uint32_t>(&bytes[4]);
    const auto body = load_bytes<std::uint64_t>(&bytes[8]);
    if (head > left || body > left - head) break;
    const ByteVector header = take(RecordHeader::size);
    file.records.push_back({load_bytes<std::uint32_t>(&header[0]),
                            load_bytes<std::uint64_t>(&header[16]) == 0, take(head),
                            take(static_cast<std::size_t>(body))});
  }
  file.rest = take(bytes.size());
  return file;
}

ByteVector put_together(LooseFile file) {
  ByteVector out = file.start;
  const auto append = [&](Bytes bytes) { out.insert(out.end(), bytes.begin(), bytes.end()); };
  const auto seal = [](std::span<std::byte> header) {
    store_bytes(&header[28], static_cast<std::uint32_t>(detail::hash_bytes(header.first(28))));
  };
  for (const LooseRecord& record : file.records) {
    auto header = RecordHeader::encode(RecordKind{record.kind}, record.head, record.body);
    if (record.damaged) store_bytes(&header[16], std::uint64_t{0});
    seal(header);
    append(header);
    append(record.head);
    append(record.body);
  }
  if (file.rest.size() >= RecordHeader::size) seal(file.rest);
  append(file.rest);
  return out;
}

void switch_packing(LooseRecord& record) {
  detail::BufferPool pool;
  const auto assign = [](ByteVector& to, Bytes from) { to.assign(from.begin(), from.end()); };
  if ((record.kind & packed_kind) == 0) {
    const Record packed =
        RecordPacker().pack(*Record::make(pool, RecordKind{record.kind}, record.head, record.body));
    record.kind = static_cast<std::uint32_t>(packed.kind());
    assign(record.head, packed.head().bytes);
    return assign(record.body, packed.body().bytes);
  }
  record.kind &= ~packed_kind;
  for (ByteVector* part : {&record.head, &record.body}) {
    if (const auto plain = unpack_part(*part, pool)) assign(*part, plain->bytes);
  }
}

void mutate_schema_of_patch(ByteVector& patch, std::minstd_rand& random) {
  detail::ByteCursor in(patch);
  const std::uint64_t flags = in.varint();
  const Bytes old = in.sized();
  ByteVector schema(old.begin(), old.end());
  if ((flags & patch_has_schema) == 0 || !mutate_schema(schema, random)) return;
  detail::ByteSink out;
  out.varint(flags);
  out.sized(schema);
  out.append(in.take(in.remaining()));
  patch.assign(out.bytes().begin(), out.bytes().end());
}

void mutate_records(std::vector<LooseRecord>& records, std::minstd_rand& random) {
  const auto any = [&] {
    return records.begin() + static_cast<std::ptrdiff_t>(random() % records.size());
  };
  const auto chosen = random() % 4 == 0 ? records.begin() : any();
  if (random() % 6 == 0) return mutate_schema_of_patch(records.front().body, random);
  switch (random() % 32) {
    case 0:
      records.erase(chosen);
      break;
    case 1:
      records.erase(chosen, records.end());
      break;
    case 2:
      records.insert(any(), LooseRecord(*chosen));
      break;
    case 3:
      records.insert(any(), LooseRecord(records.front()));
      break;
    case 4:
      std::iter_swap(chosen, any());
      break;
    case 5:
      chosen->damaged = !chosen->damaged;
      break;
    case 6:
      chosen->kind = static_cast<std::uint32_t>(random() % 7);
      break;
    case 7:
      switch_packing(*chosen);
      break;
    default:
      ByteVector& part = chosen->body.empty() || random() % 4 == 0 ? chosen->head : chosen->body;
      const std::size_t size = part.size();
      // Patches hold sizes of their own, which most changes must leave true.
      const bool in_place = size != 0 && &part == &chosen->body && random() % 4 != 0;
      mutate_bytes(part, in_place ? 0 : 32);
      if (in_place) part.resize(size);
  }
}

// Returns the first and the last whole frame.
std::vector<Snapshot> play_both_ways(const SharedRecording& recording) {
  std::vector<Snapshot> ends;
  Player forward(recording);
  Player jumping(recording);
  const std::size_t count = recording->frames().size();
  for (std::size_t position = 0; position < count; ++position) {
    require(recording->find_serial(recording->frames()[position].serial) == position,
            "a frame is not found by its serial");
    const Result<Snapshot> state = forward.frame(position);
    if (!state) continue;
    require_success(validate_snapshot(*state));
    ends.resize(std::min<std::size_t>(ends.size(), 1));
    ends.push_back(in_separate_pieces(*state));
    if (position % (count / 3 + 1) != 0) continue;
    const ByteVector bytes = encode_snapshot(*state);
    std::ignore = jumping.frame(count - 1);
    std::ignore = jumping.before_frame(position);
    std::ignore = jumping.frame(position);
    std::ignore = Player(recording).after_step(position, 0);
    require(encode_snapshot(*state) == bytes, "a frame changed after it was handed out");
  }
  return ends;
}

void ask_about(const SharedRecording& recording, const Snapshot& last) {
  const analysis::View view(last);
  const Entity entity = view.row_count() != 0 ? view.entity(0) : Entity(0, 0);
  std::ignore = diagnosis::entity_history(recording, entity, diagnosis::Detail::values);
  if (!view.columns().empty()) {
    const analysis::Field& field = view.columns().back();
    std::ignore = diagnosis::field_history(recording, entity, field.key);
    std::ignore = diagnosis::first_match(recording, field.name + " > 2", {.within_frames = true});
  }
  std::ignore = diagnosis::find_divergence(recording, recording);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const test::TempFolder folder;
  const Budget budget(size);
  const ByteVector bytes = put_together(take_apart(std::as_bytes(std::span(data, size))));
  const Result<SharedRecording> opened = Recording::open(
      folder.write("input.vrec", {reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
  if (!opened) return 0;
  const std::vector<Snapshot> ends = play_both_ways(*opened);
  std::ignore = diagnosis::last_state(*opened);
  std::ignore = diagnosis::examine(*opened);
  std::ignore = (*opened)->notes();
  if (ends.empty()) return 0;
  ask_about(*opened, ends.back());
  std::ignore = diagnosis::examine(analysis::View(ends.back()));
  compare_in_console(ends.front(), ends.back());
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  LooseFile file = take_apart(std::as_bytes(std::span(data, size)));
  const bool by_records = !file.records.empty() && random() % 16 != 0;
  if (by_records) mutate_records(file.records, random);
  ByteVector changed = put_together(std::move(file));
  if (!by_records) mutate_bytes(changed, 64);
  detail::copy_bytes(data, Bytes(changed).first(std::min(changed.size(), most)));
  return std::min(changed.size(), most);
}
