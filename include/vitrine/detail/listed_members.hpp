// What VITRINE_FIELDS expands to.
#pragma once

#include <type_traits>

namespace vitrine::detail {

// The list is an operator and not a named function, because no member can be such an operator. So a
// list within a class that lacks its `friend` fails to compile, rather than being passed over.
struct FieldList {
  template <class Description, class Get, class Set>
  static void add_bit_field(Description& type, const char* name, Get get, Set set) {
    type.property(name, get, set).builder_.measure_bit_field(name);
  }
};

}  // namespace vitrine::detail

#if defined(__GNUC__)
#define VITRINE_DETAIL_NARROWING(statement)                                                    \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wconversion\"") statement; \
  _Pragma("GCC diagnostic pop")
// A setter is first run on memory that holds no object, to find the number of bits.
#define VITRINE_DETAIL_UNCHECKED __attribute__((no_sanitize("vptr")))
#else
#define VITRINE_DETAIL_UNCHECKED
#define VITRINE_DETAIL_NARROWING(statement) statement;
#endif

// A bit-field has no address, so it becomes a property that refuses a value that does not fit.
#define VITRINE_DETAIL_FIELD(member)                                                              \
  []<class VitrineOwner>(::vitrine::Description<VitrineOwner>& vitrine_listed) {                  \
    using VitrineValue = std::remove_cvref_t<decltype(VitrineOwner::member)>;                     \
    if constexpr (requires { &VitrineOwner::member; }) {                                          \
      vitrine_listed.field(#member, &VitrineOwner::member);                                       \
    } else {                                                                                      \
      ::vitrine::detail::FieldList::add_bit_field(                                                \
          vitrine_listed, #member,                                                                \
          [](const VitrineOwner& vitrine_owner) -> VitrineValue { return vitrine_owner.member; }, \
          [](VitrineOwner& vitrine_owner, VitrineValue vitrine_value)                             \
              VITRINE_DETAIL_UNCHECKED -> bool {                                                  \
                const VitrineValue vitrine_before = vitrine_owner.member;                         \
                VITRINE_DETAIL_NARROWING(vitrine_owner.member = vitrine_value)                    \
                if (vitrine_owner.member == vitrine_value) return true;                           \
                VITRINE_DETAIL_NARROWING(vitrine_owner.member = vitrine_before)                   \
                return false;                                                                     \
              });                                                                                 \
    }                                                                                             \
  }(vitrine_type);

// Each scan of the list takes one member off it.
#define VITRINE_DETAIL_NO_ARGUMENTS ()
#define VITRINE_DETAIL_SCAN_1(...) __VA_ARGS__
#define VITRINE_DETAIL_SCAN_4(...) \
  VITRINE_DETAIL_SCAN_1(           \
      VITRINE_DETAIL_SCAN_1(VITRINE_DETAIL_SCAN_1(VITRINE_DETAIL_SCAN_1(__VA_ARGS__))))
#define VITRINE_DETAIL_SCAN_16(...) \
  VITRINE_DETAIL_SCAN_4(            \
      VITRINE_DETAIL_SCAN_4(VITRINE_DETAIL_SCAN_4(VITRINE_DETAIL_SCAN_4(__VA_ARGS__))))
#define VITRINE_DETAIL_SCAN_64(...) \
  VITRINE_DETAIL_SCAN_16(           \
      VITRINE_DETAIL_SCAN_16(VITRINE_DETAIL_SCAN_16(VITRINE_DETAIL_SCAN_16(__VA_ARGS__))))
#define VITRINE_DETAIL_EACH(member, ...) \
  VITRINE_DETAIL_FIELD(member)           \
  __VA_OPT__(VITRINE_DETAIL_EACH_LATER VITRINE_DETAIL_NO_ARGUMENTS(__VA_ARGS__))
#define VITRINE_DETAIL_EACH_LATER() VITRINE_DETAIL_EACH

#define VITRINE_DETAIL_FIELDS(Type, ...)                              \
  inline void operator%(::vitrine::detail::FieldList,                 \
                        ::vitrine::Description<Type>& vitrine_type) { \
    VITRINE_DETAIL_SCAN_64(VITRINE_DETAIL_EACH(__VA_ARGS__))          \
  }                                                                   \
  static_assert(true)
