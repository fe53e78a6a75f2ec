// What Vitrine knows about a type at run time: its name, its fields, and how to move, copy and
// destroy it. type_of<T>() in reflect.hpp makes one from a C++ type, RuntimeType from a field list.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

namespace vitrine {

// The numbers are stored in files.
enum class Kind : std::uint8_t {
  opaque = 0,  // Only a name and a size are known, and perhaps a text.
  boolean = 1,
  character = 2,
  int8 = 3,
  int16 = 4,
  int32 = 5,
  int64 = 6,
  uint8 = 7,
  uint16 = 8,
  uint32 = 9,
  uint64 = 10,
  float32 = 11,
  float64 = 12,
  enumeration = 13,  // `element` is the underlying integer.
  entity = 14,
  string = 15,  // std::string
  structure = 16,
  array = 17,     // `count` of `element`
  vector = 18,    // any number of `element`
  optional = 19,  // none or one of `element`
  pointer = 20,   // An address, shown as a number. Never followed, edited or saved.
};

// What sort of vector, structure or optional a type is. The numbers are stored in files.
enum class Form : std::uint8_t {
  plain = 0,
  // Vectors whose elements are placed by their keys. A map's element has the fields key and value.
  set = 1,
  multiset = 2,
  map = 3,
  multimap = 4,
  variant = 5,      // A structure of alternatives, of which exactly one has a value.
  alternative = 6,  // An optional that is one of those.
  unique = 7,       // An optional that is a std::unique_ptr,
  shared = 8,       // or a std::shared_ptr.
};

struct TypeInfo;

// How tools present a field.
struct FieldHints {
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  std::string_view unit{};
  std::string_view tooltip{};
  std::string_view renamed_from{};  // The name that older saves know this field by.
  bool color = false;
  bool hidden = false;
  bool read_only = false;
};

struct FieldInfo {
  std::string_view name;
  std::size_t offset = 0;
  const TypeInfo* type = nullptr;  // A type may contain itself, through a vector.
  FieldHints hints;
};

struct EnumeratorInfo {
  std::string_view name{};
  std::int64_t value = 0;
};

// Each operation takes its own TypeInfo first, so that types made at run time can share one
// implementation. One that the type does not support is null.
struct TypeOperations {
  // Value-initialises one object in raw memory.
  void (*construct)(const TypeInfo&, void* target) = nullptr;
  // Construct one object in raw memory; the source stays alive. Either may throw.
  void (*copy)(const TypeInfo&, void* target, const void* source) = nullptr;
  void (*move)(const TypeInfo&, void* target, void* source) = nullptr;
  // Null when there is nothing to do.
  void (*destroy)(const TypeInfo&, void* objects, std::size_t count) = nullptr;
  // The type's own to_string or operator<<. Null for numbers, enums and strings.
  std::string (*text)(const TypeInfo&, const void* object) = nullptr;
  // Zeroes the bytes of a trivial object that hold no value. Null where they are not known, and
  // for a type that is known to hold an address.
  void (*clear_padding)(const TypeInfo&, void* object) = nullptr;

  // Vectors and optionals. Exactly one of `data` and `addresses` is set.
  std::size_t (*size)(const TypeInfo&, const void* container) = nullptr;
  std::size_t (*capacity)(const TypeInfo&, const void* container) = nullptr;
  // The first of the elements, where they are contiguous.
  void* (*data)(const TypeInfo&, const void* container) = nullptr;
  // A set or a map can only be emptied in this way. An alternative cannot; 1 makes it anew.
  void (*resize)(const TypeInfo&, void* container, std::size_t count) = nullptr;
  // Writes the address of each element, in the container's own order.
  void (*addresses)(const TypeInfo&, const void* container, void** out) = nullptr;
  // Beside `addresses`, where any one element can be reached at once.
  void* (*element)(const TypeInfo&, const void* container, std::size_t index) = nullptr;

  // Sets and maps. `find` gives an element with that key, or null. `insert` moves from the element,
  // and is false if its key is taken. `take` removes an element, and constructs it in raw memory.
  void* (*find)(const TypeInfo&, const void* container, const void* key) = nullptr;
  bool (*insert)(const TypeInfo&, void* container, void* element) = nullptr;
  void (*take)(const TypeInfo&, void* container, const void* element, void* target) = nullptr;
  // Multisets and multimaps: how many elements have that key. Unless `out` is null, it writes their
  // addresses too, in the container's own order.
  std::size_t (*find_all)(const TypeInfo&, const void* container, const void* key,
                          void** out) = nullptr;

  // The standard hash tables. `arrange` gives one so many buckets, and makes the element that is
  // now at order[i] in its own order the i-th. No element moves in memory.
  std::size_t (*bucket_count)(const TypeInfo&, const void* table) = nullptr;
  void (*arrange)(const TypeInfo&, void* table, std::size_t buckets,
                  const std::size_t* order) = nullptr;

  // Variants: the index of the alternative that has a value. It is past the last if none has.
  std::size_t (*index)(const TypeInfo&, const void* variant) = nullptr;

  // Types with a proxy. `get` constructs the object's proxy in raw memory. `set` may move from the
  // proxy, and is false if the object refuses that value.
  void (*get)(const TypeInfo&, void* proxy, const void* object) = nullptr;
  bool (*set)(const TypeInfo&, void* object, void* proxy) = nullptr;

  // Ref<T>: makes it look for its entity in the World that has this core.
  void (*bind)(const TypeInfo&, void* object, void* core) = nullptr;
};

struct TypeInfo {
  std::string_view name;  // The same with every compiler: "game::Health", "std::string".
  std::size_t size = 0;
  std::size_t alignment = 1;
  Kind kind = Kind::opaque;
  bool empty = false;    // It has no state: a tag.
  bool trivial = false;  // Trivially copyable: memcpy moves it, and it needs no destructor.

  std::span<const FieldInfo> fields;
  std::span<const EnumeratorInfo> enumerators;  // A value is shown by the first of its names.
  const TypeInfo* element = nullptr;
  std::size_t count = 0;  // Of an array. For a vector, the most that it can hold, or 0 for any.

  TypeOperations operations;
  // Of an enum from C++, whose compiler shows one name for each value, and only for some values.
  bool may_hide_names = false;
  // Of a class that was described by hand: it may have other members, even in its padding.
  bool may_hide_members = false;
  bool has_found_members = false;  // Of a class that another compiler may not see into.
  bool polymorphic = false;        // It starts with a pointer to its virtual functions.

  Form form = Form::plain;
  bool unordered = false;    // A set or a map whose own order means nothing.
  bool read_only = false;    // Its parts may not be edited one by one.
  bool saves_bytes = false;  // Its bytes are its value, in a type of the same name and size.
  // An opaque type that offsets cannot reach into, such as a bitset or a property, is shown, saved
  // and edited as a value of this type.
  const TypeInfo* proxy = nullptr;
  bool may_refuse = false;          // operations.set may be false.
  const void* callables = nullptr;  // The user's functions that `get` and `set` call.
};

// Whether the two agree in every name, size, offset and kind, all the way down. Hints do not count.
[[nodiscard]] bool same_layout(const TypeInfo& first, const TypeInfo& second);

// The heap memory that the object holds through its strings, containers and unique pointers.
[[nodiscard]] std::size_t heap_bytes(const TypeInfo& type, const void* object);

}  // namespace vitrine
