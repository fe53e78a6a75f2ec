#include "analysis/record_comparer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace vitrine::analysis {
namespace {

constexpr std::uint32_t longest_unrolled_array = 16;

template <class Real>
bool reals_differ(const std::byte* before, const std::byte* after, double tolerance) {
  const double a = load<Real>(before);
  const double b = load<Real>(after);
  return !((a == b) | (std::abs(a - b) <= tolerance) | (std::isnan(a) & std::isnan(b)));
}

bool texts_differ(const std::byte* before, const std::byte* old_heap, const std::byte* after,
                  const std::byte* new_heap) {
  const auto a = load<HeapRange>(before);
  const auto b = load<HeapRange>(after);
  return a.count != b.count ||
         (a.count != 0 && std::memcmp(old_heap + a.offset, new_heap + b.offset, a.count) != 0);
}

bool is_exact(const SchemaType& type) {
  return (is_numeric(type.kind) && !is_floating(type.kind)) || type.kind == Kind::entity;
}

}  // namespace

RecordComparer::RecordComparer(const Schema& before, TypeIndex old_type, const Schema& after,
                               TypeIndex new_type, double tolerance)
    : before_(&before), after_(&after), tolerance_(tolerance) {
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
      member_names(a) == member_names(b)) {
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

void RecordComparer::mark_changes(Value before, Value after, std::size_t count, Row first_row,
                                  RowMask& changed) const {
  const std::size_t old_stride = before.type().size;
  const std::size_t new_stride = after.type().size;
  for (const Check& check : checks_) {
    const auto mark = [&](const auto& differ) {
      const std::byte* a = before.record() + check.old_offset;
      const std::byte* b = after.record() + check.new_offset;
      for (std::size_t done = 0; done < count; done += 64) {
        std::uint64_t bits = 0;
        for (std::size_t i = 0, end = std::min<std::size_t>(64, count - done); i < end; ++i) {
          bits |= std::uint64_t{differ(a, b)} << i;
          a += old_stride;
          b += new_stride;
        }
        changed.set_bits(static_cast<Row>(first_row + done), {&bits, 1});
      }
    };
    using Bytes = const std::byte*;
    const double tolerance = tolerance_;
    if (check.sort == Check::Sort::float32) {
      mark([=](Bytes a, Bytes b) { return reals_differ<float>(a, b, tolerance); });
    } else if (check.sort == Check::Sort::float64) {
      mark([=](Bytes a, Bytes b) { return reals_differ<double>(a, b, tolerance); });
    } else if (check.sort == Check::Sort::text) {
      mark([&](Bytes a, Bytes b) {
        return texts_differ(a, before.heap().data(), b, after.heap().data());
      });
    } else if (check.sort == Check::Sort::bytes && check.size == 4) {
      mark([](Bytes a, Bytes b) { return load<std::uint32_t>(a) != load<std::uint32_t>(b); });
    } else if (check.sort == Check::Sort::bytes) {
      mark([&](Bytes a, Bytes b) { return std::memcmp(a, b, check.size) != 0; });
    } else {
      mark([&](Bytes a, Bytes b) {
        return !same_value({*before_, check.old_type, a, before.heap()},
                           {*after_, check.new_type, b, after.heap()}, tolerance);
      });
    }
  }
}

}  // namespace vitrine::analysis
