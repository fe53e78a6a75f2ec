#include "game/value/containers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "game/reflect/objects.hpp"

namespace vitrine::value {
namespace {

constexpr std::uint64_t top_bit = std::uint64_t{1} << 63;

// Of a scalar or a pointer: a number with the same order, in which NaN has a place too.
std::uint64_t rank_of(Live scalar) {
  if (scalar.kind() == Kind::entity) return std::rotl(scalar.entity().bits(), 32);
  const Number number = scalar.number();
  if (!is_floating(scalar.kind()))
    return number.bits() ^ (is_signed(number_kind(scalar.typed())) ? top_bit : 0);
  const auto bits = std::bit_cast<std::uint64_t>(number.to_double());
  return (bits & top_bit) != 0 ? ~bits : bits | top_bit;
}

struct Ranked {
  std::uint64_t rank;
  void* element;
};

// Each place is the number of smaller ranks, which takes no branches. False if two are equal.
bool place_few(std::span<const Ranked> all, std::span<void*> elements) {
  std::uint32_t taken = 0;
  for (const Ranked& one : all) {
    std::size_t place = 0;
    for (const Ranked& other : all) place += other.rank < one.rank ? 1U : 0U;
    elements[place] = one.element;
    taken |= 1U << place;
  }
  return taken + 1 == 1U << all.size();
}

void sort_by_value(const TypeInfo& container, std::span<void*> elements) {
  const TypeInfo& element = *container.element;
  const bool is_entry = is_map(container.form);
  const TypeInfo& key = is_entry ? *element.fields[0].type : element;
  const std::size_t offset = is_entry ? element.fields[0].offset : 0;

  std::array<Ranked, 16> few;
  std::vector<Ranked> many(elements.size() > few.size() ? elements.size() : 0);
  const std::span<Ranked> all(many.empty() ? few.data() : many.data(), elements.size());
  for (std::size_t at = 0; at < all.size(); ++at) {
    const Live value(key, static_cast<const std::byte*>(elements[at]) + offset);
    all[at] = {is_scalar(key.kind) ? rank_of(value) : 0, elements[at]};
  }
  if (many.empty() && place_few(all, elements)) return;
  std::sort(all.begin(), all.end(), [&](const Ranked& a, const Ranked& b) {
    if (a.rank != b.rank) return a.rank < b.rank;
    return std::is_lt(compare({element, a.element}, {element, b.element}));
  });
  std::ranges::transform(all, elements.begin(), &Ranked::element);
}

// Shared objects may hold each other, so only the outermost pointer is followed. The mark cannot be
// an argument, since listing an unordered container within the object compares too.
std::strong_ordering compare_shared(Live first, Live second) {
  thread_local bool is_within = false;
  if (is_within || first.length() == 0 || second.length() == 0)
    return first.length() <=> second.length();
  is_within = true;
  const detail::Cleanup leave([] { is_within = false; });
  return compare(first.child(0), second.child(0));
}

bool has_nan(Live key) {
  if (is_floating(key.kind())) return std::isnan(key.number().to_double());
  bool found = false;
  if (key.type().form != Form::shared)
    key.for_each_child([&](Live part) { found = found || has_nan(part); });
  return found;
}

Error has_no_default(const TypeInfo& list) {
  return {std::string(list.element->name) + " has no default value to start from"};
}

Error has_that_key(const TypeInfo& container) {
  return {is_map(container.form) ? "the map already has that key"
                                 : "the set already has that value"};
}

}  // namespace

void append_addresses(const TypeInfo& type, const void* container, std::size_t count,
                      std::vector<void*>& out) {
  out.resize(out.size() + count);
  const std::span<void*> added = std::span(out).last(count);
  type.operations.addresses(type, container, added.data());
  if (type.unordered && count > 1) sort_by_value(type, added);
}

Proxy::Proxy(Live object) : object_(object), place_(small_) {
  const TypeInfo& type = object.type();
  const auto get = [&](void* raw) { type.operations.get(type, raw, object.record()); };
  if (type.proxy->size <= sizeof small_ && type.proxy->alignment <= alignof(std::max_align_t)) {
    get(small_);
  } else {
    place_ = large_.emplace(*type.proxy, get).get();
  }
}

Proxy::~Proxy() {
  if (!large_) detail::destroy_values(*object_.type().proxy, small_);
}

Status Proxy::store() const {
  const TypeInfo& type = object_.type();
  if (type.operations.set == nullptr) return Error{"it is read-only"};
  if (type.operations.set(type, object_.object(), place_)) return {};
  return Error{"it does not take that value"};
}

std::strong_ordering compare(Live first, Live second) {
  const TypeInfo& type = first.type();
  if (is_scalar(type.kind) || type.kind == Kind::pointer) return rank_of(first) <=> rank_of(second);
  if (type.kind == Kind::string) return *first.text() <=> *second.text();
  if (type.proxy != nullptr) return compare(Proxy(first).value(), Proxy(second).value());
  if (type.form == Form::shared) return compare_shared(first, second);
  if (type.kind == Kind::opaque)
    return (type.trivial ? std::memcmp(first.record(), second.record(), type.size) : 0) <=> 0;
  for (const FieldInfo& field : type.fields) {
    if (const auto order = compare(first.field(field), second.field(field)); std::is_neq(order))
      return order;
  }
  if (!has_elements(type.kind)) return std::strong_ordering::equal;
  const auto ours = first.elements();
  const auto theirs = second.elements();
  for (std::size_t at = 0; at < std::min(ours.size(), theirs.size()); ++at) {
    if (const auto order = compare(ours[at], theirs[at]); std::is_neq(order)) return order;
  }
  return ours.size() <=> theirs.size();
}

std::vector<Live> find_elements(Live container, Live key) {
  const TypeInfo& type = container.type();
  const TypeOperations& operations = type.operations;
  if (operations.find_all == nullptr) {
    const void* const only = operations.find(type, container.record(), key.record());
    if (only == nullptr) return {};
    return {Live(*type.element, only)};
  }
  std::vector<void*> places(operations.find_all(type, container.record(), key.record(), nullptr));
  operations.find_all(type, container.record(), key.record(), places.data());
  if (type.unordered && places.size() > 1) sort_by_value(type, places);
  std::vector<Live> found;
  found.reserve(places.size());
  for (const void* place : places) found.emplace_back(*type.element, place);
  return found;
}

std::size_t room_in(const TypeInfo& list) {
  if (list.kind == Kind::optional) return 1;
  return list.kind == Kind::vector && list.count == 0 ? SIZE_MAX : list.count;
}

Status fill(Live list, std::size_t count, const std::function<Status(std::size_t, Live)>& set) {
  const TypeInfo& type = list.type();
  if (count > room_in(type)) {
    return Error{"it has room for " + std::to_string(room_in(type)) + " items, and not for " +
                 std::to_string(count)};
  }
  const bool keyed = places_by_key(type);
  if (type.kind != Kind::array && !list.renew(keyed ? 0 : count)) return has_no_default(type);
  if (count == 0) return {};
  if (!keyed) {
    const auto elements = list.elements();
    for (std::size_t at = 0; at < count; ++at) {
      if (Status done = set(at, elements[at]); !done) return done;
    }
    return {};
  }
  for (std::size_t at = 0; at < count; ++at) {
    const reflect::ScratchObject loose(*type.element);
    if (Status done = set(at, {*type.element, loose.get()}); !done) return done;
    if (!type.operations.insert(type, list.object(), loose.get())) return has_that_key(type);
  }
  return {};
}

// Not by taking them out one by one, which would move the others of a flat container.
std::vector<reflect::ScratchObject> drain(Live container) {
  const TypeInfo& type = container.type();
  std::vector<reflect::ScratchObject> loose;
  container.for_each_child([&](Live element) {
    const Live key = key_of(type, element);
    loose.emplace_back(element.type(), [&](void* raw) {
      const Live fresh(element.type(), raw);
      key.type().operations.copy(key.type(), key_of(type, fresh).object(), key.record());
      if (!is_map(type.form)) return;
      const Live value = element.child(1);
      value.type().operations.move(value.type(), fresh.child(1).object(), value.object());
    });
  });
  type.operations.resize(type, container.object(), 0);
  return loose;
}

Status set_length(Live sequence, std::size_t count) {
  const TypeInfo& type = sequence.type();
  const std::size_t before = sequence.length();
  if (count == before) return {};
  if (type.form == Form::alternative && count == 0)
    return Error{"a variant always has a value; give one to another alternative"};
  if (!places_by_key(type) || count == 0)
    return sequence.resize(count) ? Status{} : has_no_default(type);
  if (type.operations.insert == nullptr) return has_no_default(type);
  if (has_unique_keys(type.form) && count > before + 1) return has_that_key(type);
  for (std::size_t at = before; at < count; ++at) {
    const reflect::ScratchObject loose(*type.element);
    if (!type.operations.insert(type, sequence.object(), loose.get())) return has_that_key(type);
  }
  if (count > before) return {};
  const std::vector<reflect::ScratchObject> all = drain(sequence);
  for (std::size_t at = 0; at < count; ++at)
    type.operations.insert(type, sequence.object(), all[at].get());
  return {};
}

Status change_key(Live container, Live element, const std::function<Status(Live)>& change) {
  const TypeInfo& type = container.type();
  const TypeOperations& operations = type.operations;
  if (operations.take == nullptr)
    return Error{"the keys of a " + std::string(type.name) + " cannot be changed"};
  const reflect::ScratchObject loose(*type.element, [&](void* raw) {
    operations.take(type, container.object(), element.record(), raw);
  });
  const detail::Cleanup put_back([&] { operations.insert(type, container.object(), loose.get()); });
  const Live key = key_of(type, {*type.element, loose.get()});
  const auto copy_key = [&](void* to, const void* from) {
    key.type().operations.copy(key.type(), to, from);
  };
  const reflect::ScratchObject old_key(key.type(), [&](void* raw) { copy_key(raw, key.record()); });
  detail::Cleanup undo([&] {
    detail::destroy_values(key.type(), key.object());
    copy_key(key.object(), old_key.get());
  });
  if (Status changed = change({*type.element, loose.get()}); !changed) return changed;
  if (has_nan(key)) return Error{"a key cannot be NaN, which has no place in any order"};
  if (has_unique_keys(type.form) &&
      operations.find(type, container.record(), key.record()) != nullptr)
    return has_that_key(type);
  undo.dismiss();
  return {};
}

}  // namespace vitrine::value
