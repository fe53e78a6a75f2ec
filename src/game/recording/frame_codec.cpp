#include "game/recording/frame_codec.hpp"

#include "game/recording/limits.hpp"
#include "game/snapshot/codec.hpp"

#include <csignal>

namespace vitrine::recording {
namespace {

using detail::ByteCursor;
using detail::ByteSink;

struct HeadLayout {
  static constexpr bool varints = true;

  static void describe(auto& io, KeyHead& key) { io(key.follows, key.mark, key.memory); }

  static void describe(auto& io, SystemDescription& system) {
    io(system.name, system.phase);
    io.flags(system.enabled, system.exclusive, system.has_query, system.may_match_nothing);
    io(system.reads, system.writes, system.required, system.excluded, system.before, system.after);
  }

  static void describe(auto& io, SystemList& systems) { io.list(systems, system_limit); }

  static void describe(auto& io, FrameSummary& summary) {
    io(summary.serial, summary.number, summary.duration_ns, summary.entities);
    io.flags(summary.detailed, summary.rewound, summary.interrupted);
  }

  static void describe(auto& io, Step& step) {
    io.fixed(step.kind);
    io.fixed(step.changed);
    io(step.duration_ns, step.name);
  }

  static void describe(auto& io, SystemMatches& matches) { io(matches.entities, matches.tables); }

  // The times at which it and its steps ended follow.
  static void describe(auto& io, FrameDetail& detail) {
    io.list(detail.steps, step_limit);
    io.list(detail.matches, system_limit);
  }

  static void describe(auto& io, Loss& loss) {
    io(loss.frames);
    io.flags(loss.at_least);
  }
};

using HeadWriter = detail::ByteWriter<HeadLayout>;
using HeadReader = detail::ByteReader<HeadLayout>;

template <class T>
std::optional<T> decode_head(Bytes head) {
  ByteCursor in(head);
  T value;
  HeadReader{in}(value);
  return in.ok() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::string author(const Step& step) {
  switch (step.kind) {
    case StepKind::system:
    case StepKind::scope:
      return step.name;
    case StepKind::outside:
      return "(outside any system)";
    case StepKind::console:
      return "(console)";
    case StepKind::rewind:
      return "(rewind)";
    case StepKind::unknown:
      break;
  }
  return "(unknown)";
}

void encode_key(const KeyHead& key, ByteSink& out) { HeadWriter{out}(key); }

std::optional<KeyHead> decode_key(Bytes head) { return decode_head<KeyHead>(head); }

void encode_systems(const SystemList& systems, ByteSink& out) { HeadWriter{out}(systems); }

Result<SystemList> decode_systems(Bytes head) {
  ByteCursor in(head);
  HeadReader read(in, system_name_limit);
  SystemList systems;
  read(systems);
  return read.result(std::move(systems), "its systems are malformed");
}

void encode_frame(const FrameSummary& summary, const FrameDetail& detail, ByteSink& out) {
  HeadWriter{out}(summary, detail);
  out.varint(static_cast<std::uint64_t>(detail.ended_unix_us));
  for (const Step& step : detail.steps) {
    const std::int64_t earlier =
        step.ended_unix_us != 0 ? detail.ended_unix_us - step.ended_unix_us : 0;
    out.varint(earlier > 0 ? static_cast<std::uint64_t>(earlier) : 0);
  }
}

std::optional<FrameSummary> decode_summary(Bytes head) { return decode_head<FrameSummary>(head); }

std::optional<std::uint64_t> serial_of(const Record& record) {
  if (record.kind() != RecordKind::frame) return std::nullopt;
  const std::optional<FrameSummary> summary = decode_summary(record.head().bytes);
  return summary ? std::optional(summary->serial) : std::nullopt;
}

Result<FrameDetail> decode_detail(Bytes head) {
  ByteCursor in(head);
  HeadReader read(in);
  FrameSummary summary;
  FrameDetail detail;
  std::uint64_t ended = 0;
  read(summary, detail, ended);
  detail.ended_unix_us = static_cast<std::int64_t>(ended);
  for (Step& step : detail.steps) {
    if (step.kind > StepKind::rewind) step.kind = StepKind::unknown;
    step.ended_unix_us = static_cast<std::int64_t>(ended - in.varint());
  }
  return read.result(std::move(detail), "its steps are malformed");
}

void encode_loss(const Loss& loss, ByteSink& out) { HeadWriter{out}(loss); }

std::optional<Loss> decode_loss(Bytes head) { return decode_head<Loss>(head); }

void encode_crash(int signal, std::uint64_t frame, std::byte* head) {
  // The other fatal signals have the same number on every system.
  if (signal == SIGABRT) signal = Crash::aborted;
#if defined(SIGBUS)
  if (signal == SIGBUS) signal = Crash::bus_error;
  if (signal == SIGSYS) signal = Crash::bad_system_call;
#endif
  detail::store_bytes(head, std::int32_t{signal});
  detail::store_bytes(head + 4, frame);
}

std::optional<Crash> decode_crash(Bytes head) {
  ByteCursor in(head);
  Crash crash;
  crash.signal = in.fixed<std::int32_t>();
  crash.frame = in.fixed<std::uint64_t>();
  for (const std::byte letter : in.take(in.remaining())) crash.system += static_cast<char>(letter);
  return in.ok() ? std::optional(std::move(crash)) : std::nullopt;
}

}  // namespace vitrine::recording
