#include "console/query/record_comparer.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace vitrine::analysis {
namespace {

constexpr std::uint32_t longest_unrolled_array = 16;

template <class Real>
bool reals_differ(const std::byte* before, const std::byte* after, double tolerance) {
  const double a = detail::load_bytes<Real>(before);
  const double b = detail::load_bytes<Real>(after);
  if (a == b) return false;
  return !(std::abs(a - b) <= tolerance) && !(std::isnan(a) && std::isnan(b));
}

bool texts_differ(const std::byte* before, const std::byte* old_heap, const std::byte* after,
                  const std::byte* new_heap) {
  const auto a = detail::load_bytes<HeapRange>(before);
  const auto b = detail::load_bytes<HeapRange>(after);
  return a.count != b.count ||
         (a.count != 0 && std::memcmp(old_heap + a.offset, new_heap + b.offset, a.count) != 0);
}

bool is_exact(const SchemaType& type) {
  return (is_numeric(type.kind) && !is_floating(type.kind)) || type.kind == Kind::entity;
}

}  // namespace

RecordComparer::RecordComparer(const Schema& before, TypeIndex old_type, const Schema& after,
                               TypeIndex new_type, double tolerance)
    : before_(&before),
      after_(&after),
      old_stride_(before.types[old_type].size),
      tolerance_(tolerance),
      values_(tolerance) {
  add_checks({Check::Sort::general, 0, 0, old_type, new_type, 0});
}

void RecordComparer::add_checks(Check whole) {
  const SchemaType& a = before_->types[whole.old_type];
  const SchemaType& b = after_->types[whole.new_type];
  const auto add_part = [&](std::uint32_t old_offset, std::uint32_t new_offset, TypeIndex old_type,
                            TypeIndex new_type) {
    add_checks({Check::Sort::general, whole.old_offset + old_offset, whole.new_offset + new_offset,
                old_type, new_type, 0});
  };
  whole.size = a.size;
  if (a.kind != b.kind) return checks_.push_back(whole);
  if (a.kind == Kind::structure && !a.text_offset && !b.text_offset &&
      value::names_of(a.fields) == value::names_of(b.fields)) {
    for (std::size_t i = 0; i < a.fields.size(); ++i) {
      add_part(a.fields[i].offset, b.fields[i].offset, a.fields[i].type, b.fields[i].type);
    }
    return;
  }
  if (a.kind == Kind::array && a.count == b.count) {
    const SchemaType& old_element = before_->types[a.element];
    const SchemaType& new_element = after_->types[b.element];
    if (is_integer(old_element.kind) && old_element.kind == new_element.kind) {
      whole.sort = Check::Sort::bytes;
    } else if (a.count <= longest_unrolled_array && checks_.size() < 1024) {
      for (std::uint32_t i = 0; i < a.count; ++i) {
        add_part(i * old_element.size, i * new_element.size, a.element, b.element);
      }
      return;
    }
  }
  if (a.kind == Kind::float32) whole.sort = Check::Sort::float32;
  if (a.kind == Kind::float64) whole.sort = Check::Sort::float64;
  if (a.kind == Kind::string) whole.sort = Check::Sort::text;
  const bool same_meaning = a.kind != Kind::enumeration ||
                            (a.enumerators == b.enumerators &&
                             before_->types[a.element].kind == after_->types[b.element].kind);
  if (is_exact(a) && a.size == b.size && same_meaning) whole.sort = Check::Sort::bytes;
  if (whole.sort != Check::Sort::bytes || whole.size != 0) checks_.push_back(whole);
}

std::uint64_t RecordComparer::differences(std::span<const Stored> before, Value after) const {
  using Bytes = const std::byte*;
  using Heap = std::span<const std::byte>;
  std::uint64_t absent = 0;
  std::array<Bytes, 64> records;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].column == nullptr) {
      absent |= std::uint64_t{1} << i;
    } else {
      records[i] = before[i].column->records.data() + before[i].index * old_stride_;
    }
  }
  const std::uint64_t all = bits_within(0, 0, before.size());
  const std::size_t new_stride = after.type().size;
  const double tolerance = tolerance_;
  std::uint64_t differing = absent;
  for (const Check& check : checks_) {
    const auto run = [&](const auto& differ) {
      std::uint64_t found = 0;
      for (std::uint64_t left = all & ~differing; left != 0; left &= left - 1) {
        const auto i = static_cast<std::size_t>(std::countr_zero(left));
        found |= std::uint64_t{differ(records[i] + check.old_offset, before[i].column->heap,
                                      after.record() + i * new_stride + check.new_offset)}
                 << i;
      }
      differing |= found;
    };
    if (check.sort == Check::Sort::float32) {
      run([=](Bytes a, const Heap&, Bytes b) { return reals_differ<float>(a, b, tolerance); });
    } else if (check.sort == Check::Sort::float64) {
      run([=](Bytes a, const Heap&, Bytes b) { return reals_differ<double>(a, b, tolerance); });
    } else if (check.sort == Check::Sort::text) {
      run([&](Bytes a, const Heap& heap, Bytes b) {
        return texts_differ(a, heap.data(), b, after.heap().data());
      });
    } else if (check.sort == Check::Sort::bytes && check.size == 4) {
      run([](Bytes a, const Heap&, Bytes b) {
        return detail::load_bytes<std::uint32_t>(a) != detail::load_bytes<std::uint32_t>(b);
      });
    } else if (check.sort == Check::Sort::bytes) {
      run([&](Bytes a, const Heap&, Bytes b) { return std::memcmp(a, b, check.size) != 0; });
    } else {
      run([&](Bytes a, const Heap& heap, Bytes b) {
        return !values_.same({*before_, check.old_type, a, heap},
                             {*after_, check.new_type, b, after.heap()});
      });
    }
  }
  return differing;
}

}  // namespace vitrine::analysis
