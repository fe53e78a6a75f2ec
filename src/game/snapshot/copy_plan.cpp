#include "game/snapshot/copy_plan.hpp"

#include <algorithm>
#include <new>
#include <string>

namespace vitrine::detail {
namespace {

void copy_masked(std::byte* __restrict target, const std::byte* __restrict source,
                 const std::byte* __restrict mask, std::size_t size) {
  std::size_t at = 0;
  for (; at + 16 <= size; at += 16) {
    std::uint64_t words[2];
    std::uint64_t keep[2];
    std::memcpy(words, source + at, 16);
    std::memcpy(keep, mask + at, 16);
    words[0] &= keep[0];
    words[1] &= keep[1];
    std::memcpy(target + at, words, 16);
  }
  for (; at < size; ++at) target[at] = source[at] & mask[at];
}

void copy_plain(const CopyPlan& plan, const std::byte* objects, std::size_t count,
                std::byte* records) {
  const std::size_t size = count * plan.record_size;
  if (plan.mask.empty()) return copy_bytes(records, {objects, size});
  for (std::size_t at = 0; at < size; at += plan.mask.size()) {
    copy_masked(records + at, objects + at, plan.mask.data(),
                std::min(plan.mask.size(), size - at));
  }
}

// A size known at compile time turns each memcpy into one move; 0 stands for any other size.
template <std::size_t Size>
void copy_strided(const CopyPlan& plan, const FixedCopy& step, const std::byte* objects,
                  std::size_t count, std::byte* records) {
  const std::size_t size = Size != 0 ? Size : step.size;
  const std::size_t object_size = plan.object_size;
  const std::size_t record_size = plan.record_size;
  const std::byte* mask = step.mask;
  const std::byte* source = objects + step.from;
  std::byte* target = records + step.to;
  for (std::size_t row = 0; row < count; ++row) {
    if (mask == nullptr) {
      std::memcpy(target + row * record_size, source + row * object_size, size);
    } else {
      copy_masked(target + row * record_size, source + row * object_size, mask, size);
    }
  }
}

void copy_fixed_parts(const CopyPlan& plan, const std::byte* objects, std::size_t count,
                      std::byte* records) {
  if (plan.plain) return copy_plain(plan, objects, count, records);
  std::memset(records, 0, count * plan.record_size);
  for (const FixedCopy& step : plan.fixed) {
    const auto copy = step.size == 4   ? copy_strided<4>
                      : step.size == 8 ? copy_strided<8>
                                       : copy_strided<0>;
    copy(plan, step, objects, count, records);
  }
}

class HeapCopier {
 public:
  explicit HeapCopier(HeapBuilder& heap) : heap_(heap) {}

  HeapRange copy(const HeapCopy& step, const std::byte* object, std::uint32_t depth) {
    const std::byte* source = object + step.from;
    if (step.source == HeapCopy::Source::string) {
      return copy_text(*reinterpret_cast<const std::string*>(source));
    }
    return step.source == HeapCopy::Source::text ? copy_own_text(*step.type, source)
                                                 : copy_sequence(step, source, depth);
  }

  [[nodiscard]] bool complete() const { return complete_; }

 private:
  bool has_room(std::size_t size) { return heap_.fits(size) && heap_.reserve(size); }

  HeapRange give_up() {
    complete_ = false;
    return {};
  }

  HeapRange copy_text(const std::string& text) {
    return has_room(text.size()) ? heap_.append(text_bytes(text)) : give_up();
  }

  HeapRange copy_own_text(const TypeInfo& type, const std::byte* object) {
    return copy_text(type.operations.text(type, object));
  }

  HeapRange copy_sequence(const HeapCopy& step, const std::byte* container, std::uint32_t depth) {
    const TypeInfo& type = *step.type;
    const CopyPlan& element = *step.element;
    const std::size_t count = type.operations.size(type, container);
    if (count == 0) return {};
    const std::size_t stride = std::max<std::size_t>(element.record_size, 1);
    if (depth == max_value_depth || count > max_heap_size / stride || !has_room(count * stride)) {
      return give_up();
    }

    const std::size_t start = heap_.extend(count * stride);
    const auto* objects = static_cast<const std::byte*>(type.operations.data(type, container));
    if (element.record_size == 0) {
      std::memset(heap_.data() + start, 0, count);
    } else {
      copy_fixed_parts(element, objects, count, heap_.data() + start);
    }
    for (std::size_t i = 0; i < count && !element.heap.empty(); ++i) {
      for (const HeapCopy& inner : element.heap) {
        const HeapRange range = copy(inner, objects + i * element.object_size, depth + 1);
        store_bytes(heap_.data() + start + i * stride + inner.to, range);
      }
    }
    return {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(count)};
  }

  HeapBuilder& heap_;
  bool complete_ = true;
};

}  // namespace

bool copy_records(const CopyPlan& plan, const std::byte* objects, std::size_t count,
                  std::byte* records, HeapBuilder& heap) {
  if (plan.record_size == 0) return true;
  copy_fixed_parts(plan, objects, count, records);
  if (plan.heap.empty()) return true;

  HeapCopier copier(heap);
  const std::span<const HeapCopy> steps = plan.heap;
  const std::size_t object_size = plan.object_size;
  const std::size_t record_size = plan.record_size;
  for (std::size_t row = 0; row < count; ++row, objects += object_size, records += record_size) {
    for (const HeapCopy& step : steps)
      store_bytes(records + step.to, copier.copy(step, objects, 0));
  }
  return copier.complete();
}

}  // namespace vitrine::detail
