#include "game/recording/frame_codec.hpp"

#include "game/recording/limits.hpp"

#include <csignal>

namespace vitrine::recording {
namespace {

using detail::ByteCursor;
using detail::ByteSink;

constexpr unsigned frame_is_detailed = 1;
constexpr unsigned frame_is_rewound = 2;
constexpr unsigned frame_is_interrupted = 4;
constexpr unsigned loss_is_a_minimum = 1;
constexpr unsigned system_is_on = 1;
constexpr unsigned system_is_exclusive = 2;
constexpr unsigned system_has_query = 4;
constexpr unsigned system_may_match_nothing = 8;

template <class System>
auto name_lists(System& system) {
  return std::array{&system.reads,    &system.writes, &system.required,
                    &system.excluded, &system.before, &system.after};
}

template <class T>
std::optional<T> if_whole(const ByteCursor& in, T value) {
  if (!in.ok()) return std::nullopt;
  return value;
}

FrameSummary read_summary(ByteCursor& in) {
  FrameSummary summary{in.varint(), in.varint(), in.varint(), in.varint()};
  const std::uint64_t flags = in.varint();
  summary.detailed = (flags & frame_is_detailed) != 0;
  summary.rewound = (flags & frame_is_rewound) != 0;
  summary.interrupted = (flags & frame_is_interrupted) != 0;
  return summary;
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

void encode_key(const KeyHead& key, ByteSink& out) {
  for (const std::uint64_t number : {key.follows, key.mark, key.memory}) out.varint(number);
}

std::optional<KeyHead> decode_key(Bytes head) {
  ByteCursor in(head);
  const KeyHead key{in.varint(), in.varint(), in.varint()};
  return if_whole(in, key);
}

void encode_systems(const SystemList& systems, ByteSink& out) {
  out.varint(systems.size());
  for (const SystemDescription& system : systems) {
    out.text(system.name);
    out.text(system.phase);
    out.varint((system.enabled ? system_is_on : 0U) |
               (system.exclusive ? system_is_exclusive : 0U) |
               (system.has_query ? system_has_query : 0U) |
               (system.may_match_nothing ? system_may_match_nothing : 0U));
    for (const auto* names : name_lists(system)) {
      out.varint(names->size());
      for (const std::string& name : *names) out.text(name);
    }
  }
}

Result<SystemList> decode_systems(Bytes head) {
  ByteCursor in(head);
  const std::size_t count = in.count(9);
  if (const Status within = system_limit.check(count); !within) return within.error();
  SystemList systems(count);
  std::size_t all_names = 0;
  for (SystemDescription& system : systems) {
    system.name = in.text();
    system.phase = in.text();
    const std::uint64_t flags = in.varint();
    system.enabled = (flags & system_is_on) != 0;
    system.exclusive = (flags & system_is_exclusive) != 0;
    system.has_query = (flags & system_has_query) != 0;
    system.may_match_nothing = (flags & system_may_match_nothing) != 0;
    for (auto* names : name_lists(system)) {
      const std::size_t size = in.count();
      if (const Status within = system_name_limit.check(all_names += size); !within)
        return within.error();
      names->resize(size);
      for (std::string& name : *names) name = in.text();
    }
  }
  if (!in.ok()) return Error{"its systems are malformed"};
  return systems;
}

void encode_frame(const FrameSummary& summary, const FrameDetail& detail, ByteSink& out) {
  for (const std::uint64_t number :
       {summary.serial, summary.number, summary.duration_ns, summary.entities}) {
    out.varint(number);
  }
  out.varint((summary.detailed ? frame_is_detailed : 0U) |
             (summary.rewound ? frame_is_rewound : 0U) |
             (summary.interrupted ? frame_is_interrupted : 0U));
  out.varint(detail.steps.size());
  for (const Step& step : detail.steps) {
    out.fixed(step.kind);
    out.fixed(step.changed);
    out.varint(step.duration_ns);
    out.text(step.name);
  }
  out.varint(detail.matches.size());
  for (const SystemMatches& matches : detail.matches) {
    out.varint(matches.entities);
    out.varint(matches.tables.size());
    for (const std::uint32_t table : matches.tables) out.varint(table);
  }
  out.varint(static_cast<std::uint64_t>(detail.ended_unix_us));
  for (const Step& step : detail.steps) {
    const std::int64_t earlier =
        step.ended_unix_us != 0 ? detail.ended_unix_us - step.ended_unix_us : 0;
    out.varint(earlier > 0 ? static_cast<std::uint64_t>(earlier) : 0);
  }
}

std::optional<FrameSummary> decode_summary(Bytes head) {
  ByteCursor in(head);
  const FrameSummary summary = read_summary(in);
  return if_whole(in, summary);
}

std::optional<std::uint64_t> serial_of(const Record& record) {
  if (record.kind() != RecordKind::frame) return std::nullopt;
  const std::optional<FrameSummary> summary = decode_summary(record.head().bytes);
  return summary ? std::optional(summary->serial) : std::nullopt;
}

Result<FrameDetail> decode_detail(Bytes head) {
  ByteCursor in(head);
  read_summary(in);
  FrameDetail detail;
  const std::size_t steps = in.count(4);
  if (const Status within = step_limit.check(steps); !within) return within.error();
  detail.steps.resize(steps);
  for (Step& step : detail.steps) {
    const auto kind = in.fixed<StepKind>();
    step.kind = kind <= StepKind::rewind ? kind : StepKind::unknown;
    step.changed = in.fixed<std::uint8_t>() != 0;
    step.duration_ns = in.varint();
    step.name = in.text();
  }
  const std::size_t systems = in.count(2);
  if (const Status within = system_limit.check(systems); !within) return within.error();
  detail.matches.resize(systems);
  for (SystemMatches& matches : detail.matches) {
    matches.entities = in.varint();
    matches.tables.resize(in.count());
    for (std::uint32_t& table : matches.tables) table = in.varint32();
  }
  const std::uint64_t ended = in.varint();
  detail.ended_unix_us = static_cast<std::int64_t>(ended);
  for (Step& step : detail.steps)
    step.ended_unix_us = static_cast<std::int64_t>(ended - in.varint());
  if (!in.ok()) return Error{"its steps are malformed"};
  return detail;
}

void encode_loss(const Loss& loss, ByteSink& out) {
  out.varint(loss.frames);
  out.varint(loss.at_least ? loss_is_a_minimum : 0U);
}

std::optional<Loss> decode_loss(Bytes head) {
  ByteCursor in(head);
  const Loss loss{in.varint(), (in.varint() & loss_is_a_minimum) != 0};
  return if_whole(in, loss);
}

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
  return if_whole(in, std::move(crash));
}

}  // namespace vitrine::recording
