#include "game/snapshot/copy_plan.hpp"

#include <algorithm>
#include <new>
#include <string>

#include "base/lists.hpp"
#include "game/snapshot/plain_alternatives.hpp"
#include "game/value/containers.hpp"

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

// Of one object, for which the loops above are too much.
void copy_one(const CopyPlan& plan, const std::byte* object, std::byte* record) {
  const auto copy = [](std::byte* to, const std::byte* from, const std::byte* mask,
                       std::size_t size) {
    if (mask != nullptr) return copy_masked(to, from, mask, size);
    if (size < 4 || size > 16) return copy_bytes(to, {from, size});
    // Two moves that may overlap, instead of a call.
    const auto move_ends = [&]<class Word>(Word) {
      store_bytes(to, load_bytes<Word>(from));
      store_bytes(to + size - sizeof(Word), load_bytes<Word>(from + size - sizeof(Word)));
    };
    size < 8 ? move_ends(std::uint32_t{}) : move_ends(std::uint64_t{});
  };
  if (plan.plain)
    return copy(record, object, plan.mask.empty() ? nullptr : plan.mask.data(), plan.record_size);
  std::memset(record, 0, plan.record_size);
  for (const FixedCopy& step : plan.fixed)
    copy(record + step.to, object + step.from, step.mask, step.size);
}

// A shared object up to this size is stored with each of its holders, where queries find it.
constexpr std::size_t largest_repeated_value = 1024;
// It leaves room for what the object holds.
constexpr std::uint32_t deepest_shared_value = max_value_depth - 32;

class HeapCopier {
 public:
  explicit HeapCopier(HeapBuilder& heap) : heap_(heap) {}

  void copy(const HeapCopy& step, const std::byte* object, ValuePlace record, std::uint32_t depth) {
    const std::byte* source = object + step.from;
    if (step.source != HeapCopy::Source::string)
      return copy_other(step, source, record + step.to, depth);
    store(record + step.to, copy_text(*reinterpret_cast<const std::string*>(source)));
  }

  void copy_rows(const CopyPlan& plan, std::span<const HeapCopy> steps, const std::byte* objects,
                 std::byte* records, std::size_t count) {
    const std::size_t object_size = plan.object_size;
    const std::size_t record_size = plan.record_size;
    for (std::size_t row = 0; row < count; ++row) {
      for (const HeapCopy& step : steps)
        copy(step, objects + row * object_size, {records + row * record_size, 0}, 0);
    }
  }

  [[nodiscard]] Losses losses() const { return losses_; }

 private:
  bool has_room(std::size_t size) { return heap_.fits(size) && heap_.reserve(size); }

  template <class Record>
  void store(ValuePlace place, Record record) {
    store_bytes(place.in(heap_), record);
  }

  HeapRange give_up() {
    losses_.add(Loss::too_large);
    return {};
  }

  void copy_other(const HeapCopy& step, const std::byte* source, ValuePlace place,
                  std::uint32_t depth) {
    const TypeInfo& type = *step.type;
    if (step.source == HeapCopy::Source::sequence)
      return store(place, copy_sequence(step, source, depth));
    if (step.source == HeapCopy::Source::text)
      return store(place, copy_text(type.operations.text(type, source)));
    if (step.source == HeapCopy::Source::shared)
      return store(place, copy_shared(step, source, depth));
    if (step.source == HeapCopy::Source::variant) return copy_variant(step, source, place, depth);
    const value::Proxy proxy({type, source});
    copy_one(*step.element, proxy.value().record(), place.in(heap_));
    copy_heap_parts(*step.element, proxy.value().record(), place, depth);
  }

  void copy_heap_parts(const CopyPlan& plan, const std::byte* object, ValuePlace record,
                       std::uint32_t depth) {
    for (const HeapCopy& step : plan.heap) copy(step, object, record, depth);
  }

  HeapRange copy_text(const std::string& text) {
    return has_room(text.size()) ? heap_.append(text_bytes(text)) : give_up();
  }

  void copy_variant(const HeapCopy& step, const std::byte* variant, ValuePlace place,
                    std::uint32_t depth) {
    const HeapCopy* held = held_alternative(step, variant);
    if (held == nullptr) return losses_.add(Loss::valueless);
    const auto* value = static_cast<const std::byte*>(
        held->type->operations.data(*held->type, variant + held->from));
    copy_one(*held->element, value, place.in(heap_));
    place.in(heap_)[held->to] = std::byte{1};
    copy_heap_parts(*held->element, value, place, depth);
  }

  SharedRecord copy_shared(const HeapCopy& step, const std::byte* pointer, std::uint32_t depth) {
    const void* const address = step.type->operations.data(*step.type, pointer);
    if (address == nullptr) return {};
    SharedValues::Object& object = step.shared->at(address, *step.type->element);
    if (object.is_aliased) losses_.add(Loss::aliased);
    if (object.is_left_out) return {{}, object.identity};
    object.is_left_out = true;
    if (depth >= deepest_shared_value && step.shared->postpones) {
      const auto copy = [&](void* raw) { step.type->operations.copy(*step.type, raw, pointer); };
      step.shared->postponed.push_back({{*step.type, copy}, &object});
      return {{}, object.identity};
    }
    const std::size_t before = heap_.size();
    const HeapRange value = copy_elements(step, pointer, 1, depth);
    object.is_left_out = heap_.size() - before > largest_repeated_value;
    return {value, object.identity};
  }

  HeapRange copy_sequence(const HeapCopy& step, const std::byte* container, std::uint32_t depth) {
    const std::size_t count = step.type->operations.size(*step.type, container);
    return count == 0 ? HeapRange{} : copy_elements(step, container, count, depth);
  }

  HeapRange copy_elements(const HeapCopy& step, const std::byte* container, std::size_t count,
                          std::uint32_t depth) {
    const TypeInfo& type = *step.type;
    const CopyPlan& element = *step.element;
    const std::size_t stride = std::max<std::size_t>(element.record_size, 1);
    if (depth == max_value_depth || count > max_heap_size || !has_room(count * stride))
      return give_up();

    const std::size_t start = heap_.extend(count * stride);
    if (element.record_size == 0) {
      std::memset(heap_.data() + start, 0, count);
    } else if (type.operations.data == nullptr) {
      copy_scattered(step, container, count, start, depth);
    } else {
      const auto* objects = static_cast<const std::byte*>(type.operations.data(type, container));
      count == 1 ? copy_one(element, objects, heap_.data() + start)
                 : copy_fixed_parts(element, objects, count, heap_.data() + start);
      for (std::size_t i = 0; i < count && !element.heap.empty(); ++i)
        copy_heap_parts(element, objects + i * element.object_size, {nullptr, start + i * stride},
                        depth + 1);
    }
    return {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(count)};
  }

  void copy_scattered(const HeapCopy& step, const std::byte* container, std::size_t count,
                      std::size_t start, std::uint32_t depth) {
    const CopyPlan& element = *step.element;
    const std::size_t first = addresses_.size();
    value::append_addresses(*step.type, container, count, addresses_);
    for (std::size_t i = 0; i < count; ++i) {
      const auto* object = static_cast<const std::byte*>(addresses_[first + i]);
      const ValuePlace record{nullptr, start + i * element.record_size};
      copy_one(element, object, record.in(heap_));
      copy_heap_parts(element, object, record, depth + 1);
    }
    addresses_.resize(first);
  }

  HeapBuilder& heap_;
  std::vector<void*> addresses_;  // of the containers that are being copied, the innermost last
  Losses losses_;
};

constexpr std::size_t fewest_rows_at_once = 8;

// Plain alternatives go first, a column at a time. They leave the heap in the order of the rows.
void copy_with_variants(const CopyPlan& plan, const std::byte* objects, std::size_t count,
                        std::byte* records, HeapCopier& copier) {
  std::vector<HeapCopy> left;
  PlainAlternatives::Rows unfinished;
  for (const HeapCopy& step : plan.heap) {
    if (step.plain != nullptr) {
      const PlainAlternatives::Rows rows = step.plain->copy(
          objects + step.from, plan.object_size, records + step.to, plan.record_size, count);
      if (rows.count == 0) continue;
      unfinished = rows;
    }
    left.push_back(step);
  }
  if (left.empty()) return;
  if (left.size() > 1 || left.front().plain == nullptr)
    return copier.copy_rows(plan, left, objects, records, count);
  for (const std::size_t row : unfinished.list())
    copier.copy(left.front(), objects + row * plan.object_size,
                {records + row * plan.record_size, 0}, 0);
}

}  // namespace

SharedValues::Object& SharedValues::at(const void* address, const TypeInfo& type) {
  const std::uint64_t identity =
      counts_ ? objects_.size() + 1 : reinterpret_cast<std::uintptr_t>(address);
  const auto [entry, is_new] = objects_.try_emplace({address, &type}, Object{identity});
  const auto reaches = [](const auto& low, const auto& high) {
    const auto [start, held] = low->first;
    return std::less<const void*>()(high->first.first,
                                    static_cast<const std::byte*>(start) + held->size);
  };
  if (is_new && counts_) {
    entry->second.is_aliased =
        (entry != objects_.begin() && reaches(std::prev(entry), entry)) ||
        (std::next(entry) != objects_.end() && reaches(entry, std::next(entry)));
  }
  return entry->second;
}

void SharedValues::clear() {
  postponed.clear();
  objects_.clear();
}

const HeapCopy* held_alternative(const HeapCopy& step, const std::byte* variant) {
  const std::vector<HeapCopy>& all = step.element->heap;
  if (const auto index_of = step.type->operations.index) {
    const std::size_t index = index_of(*step.type, variant);
    return index < all.size() ? &all[index] : nullptr;
  }
  return first_where(all, [&](const HeapCopy& one) {
    return one.type->operations.size(*one.type, variant + one.from) != 0;
  });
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

Losses copy_records(const CopyPlan& plan, const std::byte* objects, std::size_t count,
                    std::byte* records, HeapBuilder& heap) {
  if (plan.record_size == 0) return {};
  const bool by_columns =
      count >= fewest_rows_at_once && std::ranges::any_of(plan.heap, &HeapCopy::plain);
  // A variant that is the whole record writes every byte itself.
  if (!by_columns || plan.heap.front().size != plan.record_size)
    copy_fixed_parts(plan, objects, count, records);
  if (plan.heap.empty()) return {};

  HeapCopier copier(heap);
  if (by_columns) {
    for (std::size_t row = 0; row < count; row += PlainAlternatives::most_rows) {
      copy_with_variants(plan, objects + row * plan.object_size,
                         std::min(count - row, PlainAlternatives::most_rows),
                         records + row * plan.record_size, copier);
    }
  } else {
    copier.copy_rows(plan, plan.heap, objects, records, count);
  }
  return copier.losses();
}

}  // namespace vitrine::detail
