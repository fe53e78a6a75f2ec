#include "game/snapshot/record_match.hpp"

#include <algorithm>
#include <string>

#include "game/value/containers.hpp"

namespace vitrine::detail {
namespace {

// The bits in which the two differ, folded into one word.
template <bool Masked>
std::uint64_t differing_bits(const std::byte* live, const std::byte* stored, const std::byte* mask,
                             std::size_t size) {
  std::uint64_t bits = 0;
  std::size_t at = 0;
  const auto fold = [&]<class Word>(Word) {
    for (; at + sizeof(Word) <= size; at += sizeof(Word)) {
      auto word = load_bytes<Word>(live + at);
      if constexpr (Masked) word &= load_bytes<Word>(mask + at);
      bits |= static_cast<Word>(word ^ load_bytes<Word>(stored + at));
    }
  };
  fold(std::uint64_t{});
  fold(std::uint32_t{});
  fold(std::uint8_t{});
  return bits;
}

bool same_plain(const CopyPlan& plan, const std::byte* objects, std::size_t size,
                const std::byte* records) {
  if (plan.mask.empty()) return same_bytes({objects, size}, {records, size});
  for (std::size_t at = 0; at < size; at += plan.mask.size()) {
    const std::size_t part = std::min(plan.mask.size(), size - at);
    if (differing_bits<true>(objects + at, records + at, plan.mask.data(), part) != 0) return false;
  }
  return true;
}

template <bool Masked>
bool same_strided(const CopyPlan& plan, const FixedCopy& step, const std::byte* objects,
                  std::size_t count, const std::byte* records) {
  std::uint64_t bits = 0;
  for (std::size_t row = 0; row < count; ++row) {
    bits |=
        differing_bits<Masked>(objects + row * plan.object_size + step.from,
                               records + row * plan.record_size + step.to, step.mask, step.size);
  }
  return bits == 0;
}

bool same_text(const std::string& text, HeapRange range, Bytes heap) {
  return same_bytes(text_bytes(text), heap.subspan(range.offset, range.count));
}

bool same_record(const CopyPlan& plan, const std::byte* objects, std::size_t count,
                 const std::byte* records, Bytes heap) {
  return same_fixed_parts(plan, objects, count, records) &&
         same_heap_parts(plan, objects, count, records, heap);
}

bool same_elements(const HeapCopy& step, value::Live container, HeapRange range, Bytes heap) {
  if (container.length() != range.count) return false;
  if (range.count == 0) return true;
  const CopyPlan& plan = *step.element;
  const auto elements = container.elements();
  const std::byte* records = heap.data() + range.offset;
  if (elements.are_contiguous())
    return same_record(plan, elements.items.first, range.count, records, heap);
  for (std::size_t at = 0; at < range.count; ++at) {
    if (!same_record(plan, elements[at].record(), 1, records + at * plan.record_size, heap))
      return false;
  }
  return true;
}

bool same_variant(const HeapCopy& step, const std::byte* variant, const std::byte* record,
                  Bytes heap) {
  const auto is_stored = [&](const HeapCopy& one) { return record[one.to] != std::byte{}; };
  const HeapCopy* held = held_alternative(step, variant);
  if (held == nullptr) return std::ranges::none_of(step.element->heap, is_stored);
  const value::Live value = value::Live(*held->type, variant + held->from).child(0);
  return is_stored(*held) && same_record(*held->element, value.record(), 1, record, heap);
}

// It goes no deeper than the stored value.
bool same_part(const HeapCopy& step, const std::byte* source, const std::byte* record, Bytes heap) {
  const TypeInfo& type = *step.type;
  if (step.source == HeapCopy::Source::variant) return same_variant(step, source, record, heap);
  if (step.source == HeapCopy::Source::proxy)
    return same_record(*step.element, value::Proxy({type, source}).value().record(), 1, record,
                       heap);
  const auto range = load_bytes<HeapRange>(record);
  if (step.source == HeapCopy::Source::string)
    return same_text(*reinterpret_cast<const std::string*>(source), range, heap);
  if (step.source == HeapCopy::Source::text)
    return same_text(type.operations.text(type, source), range, heap);
  if (step.source == HeapCopy::Source::shared) {
    const auto address = reinterpret_cast<std::uintptr_t>(type.operations.data(type, source));
    if (address != load_bytes<SharedRecord>(record).identity) return false;
    if (range.count == 0) return true;  // Its value is compared where it is stored.
  }
  return same_elements(step, {type, source}, range, heap);
}

}  // namespace

bool same_fixed_parts(const CopyPlan& plan, const std::byte* objects, std::size_t count,
                      const std::byte* records) {
  if (plan.plain) return same_plain(plan, objects, count * plan.record_size, records);
  return std::all_of(plan.fixed.begin(), plan.fixed.end(), [&](const FixedCopy& step) {
    return step.mask != nullptr ? same_strided<true>(plan, step, objects, count, records)
                                : same_strided<false>(plan, step, objects, count, records);
  });
}

bool same_heap_parts(const CopyPlan& plan, const std::byte* objects, std::size_t count,
                     const std::byte* records, Bytes heap) {
  for (const HeapCopy& step : plan.heap) {
    for (std::size_t row = 0; row < count; ++row) {
      if (!same_part(step, objects + row * plan.object_size + step.from,
                     records + row * plan.record_size + step.to, heap))
        return false;
    }
  }
  return true;
}

}  // namespace vitrine::detail
