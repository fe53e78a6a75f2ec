// Strings, lists, sets and maps, which are known by what they can do and not by their names. So
// other libraries' containers work too, and none of their headers is needed here.
#pragma once

#include <vitrine/detail/accessors.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace vitrine::detail {

template <class T>
concept Collection = requires(T& all, const T& fixed) {
  typename T::const_iterator;
  typename T::size_type;
  requires Complete<typename T::value_type>;
  fixed.begin() != fixed.end();
  fixed.empty();
  all.clear();
} && !ExtendsContainer<T>;

// Its elements are objects that have addresses, unlike those of a std::vector<bool>.
template <class T>
concept HoldsObjects =
    std::is_same_v<decltype(*std::declval<const T&>().begin()), const typename T::value_type&>;

template <class T>
concept Resizable = Collection<T> && requires(T& all) { all.resize(typename T::size_type{}); };

template <class T>
concept Text = Resizable<T> && std::is_integral_v<typename T::value_type> && requires(T& text) {
  typename T::traits_type;
  text.c_str();
  text.assign(text.data(), text.size());
};

// A grid or a ring buffer can be walked and resized too, but has more to it than its elements.
template <class T>
concept GeneralPurpose = requires(const T& all) { all.max_size(); } || requires {
  typename T::allocator_type;
} || requires(T& all, typename T::value_type element) {
  typename T::difference_type;
  all.erase(all.insert(all.begin(), std::move(element)));
};

template <class T>
concept List = Resizable<T> && HoldsObjects<T> && GeneralPurpose<T>;

template <class T>
concept BitList = Resizable<T> && GeneralPurpose<T> &&
                  std::is_same_v<typename T::value_type, bool> && !HoldsObjects<T>;

template <class T>
concept Hashed = requires { typename T::hasher; };

// An order or a hash that has state of its own could not be saved with the elements.
template <class T>
concept Keyed = Collection<T> && HoldsObjects<T> &&
                requires(T& all, const typename T::key_type& key) {
                  all.find(key) != all.end();
                  all.erase(all.equal_range(key).first);
                } &&
                (std::is_empty_v<typename T::key_compare> ||
                 (std::is_empty_v<typename T::hasher> && std::is_empty_v<typename T::key_equal>));

template <class T>
concept Map = Keyed<T> && requires(typename T::value_type& entry) {
  typename T::mapped_type;
  entry.first;
  entry.second;
};

template <class T>
concept Container = Text<T> || List<T> || BitList<T> || Keyed<T>;

template <class T>
concept Contiguous = requires(const T& all) {
  { all.data() } -> std::same_as<const typename T::value_type*>;
};

template <class T>
VITRINE_HIDDEN void describe_text(TypeBuilder& builder) {
  using Unit = typename T::value_type;
  if constexpr (sizeof(Unit) == 1) {
    set_proxy<T>(
        builder,
        [](const T& text) {
          return std::string(reinterpret_cast<const char*>(text.data()), text.size());
        },
        [](T& text, const std::string& bytes) {
          text.assign(reinterpret_cast<const Unit*>(bytes.data()), bytes.size());
        });
  } else {
    set_proxy<T>(
        builder, [](const T& text) { return narrow_text(text.data(), text.size(), sizeof(Unit)); },
        [](T& text, const std::string& bytes) {
          std::vector<Unit> units(bytes.size());
          const std::size_t count = widen_text(bytes, units.data(), sizeof(Unit));
          if (count <= units.size()) text.assign(units.data(), count);
          return count <= units.size();
        });
  }
}

// A bool that a std::vector does not pack.
enum class Bit : bool {};

template <class T>
VITRINE_HIDDEN void describe_bit_list(TypeBuilder& builder) {
  set_proxy<T>(
      builder,
      [](const T& packed) {
        std::vector<Bit> bits;
        for (const bool bit : packed) bits.push_back(Bit{bit});
        return bits;
      },
      [](T& packed, const std::vector<Bit>& bits) {
        packed.resize(bits.size());
        for (std::size_t at = 0; at < bits.size(); ++at) packed[at] = bits[at] == Bit{true};
      });
}

template <class T>
VITRINE_HIDDEN void describe_elements(TypeInfo& info) {
  TypeOperations& operations = info.operations;
  info.kind = Kind::vector;
  operations.size = [](const TypeInfo&, const void* container) {
    const T& all = object_at<T>(container);
    if constexpr (requires { all.size(); }) {
      return static_cast<std::size_t>(all.size());
    } else {
      return static_cast<std::size_t>(std::distance(all.begin(), all.end()));
    }
  };
  operations.capacity = operations.size;
  if constexpr (requires(const T& all) { all.capacity(); }) {
    operations.capacity = [](const TypeInfo&, const void* container) {
      return static_cast<std::size_t>(object_at<T>(container).capacity());
    };
  }
  if constexpr (Contiguous<T> && !Keyed<T>) {
    operations.data = [](const TypeInfo&, const void* container) -> void* {
      return const_cast<typename T::value_type*>(object_at<const T>(container).data());
    };
  } else {
    operations.addresses = [](const TypeInfo&, const void* container, void** out) {
      for (const auto& element : object_at<const T>(container))
        *out++ = detail::address_of(element);
    };
    if constexpr (!Hashed<T> && requires(const T& all) { all.begin()[0]; }) {
      operations.element = [](const TypeInfo&, const void* container, std::size_t index) {
        return detail::address_of(
            object_at<const T>(container).begin()[static_cast<std::ptrdiff_t>(index)]);
      };
    }
  }
}

template <class T>
VITRINE_HIDDEN void describe_list(TypeBuilder& builder) {
  using Element = typename T::value_type;
  TypeInfo& info = builder.info();
  describe_elements<T>(info);
  if constexpr (Constructible<Element> && Relocatable<Element>) {
    info.operations.resize = [](const TypeInfo&, void* list, std::size_t count) {
      object_at<T>(list).resize(static_cast<typename T::size_type>(count));
    };
    // Such as a vector that keeps a few elements within itself, and can have no more.
    if constexpr (!is_standard_type<T> && requires { T().max_size(); })
      info.count = static_cast<std::size_t>(T().max_size());
  }
  builder.set_element(type_slot<Element>);
}

template <class Entry>
using KeyOfEntry = std::remove_cv_t<decltype(Entry::first)>;
template <class Entry>
using ValueOfEntry = decltype(Entry::second);

// A loose entry is no part of a map, so its key may be moved although it is const.
template <class Entry>
KeyOfEntry<Entry>&& moved_key(Entry& entry) {
  return std::move(object_at<KeyOfEntry<Entry>>(detail::address_of(entry.first)));
}

template <class Entry>
VITRINE_HIDDEN void describe_entry(TypeBuilder& builder) {
  using Key = KeyOfEntry<Entry>;
  using Value = ValueOfEntry<Entry>;
  note_default_arguments<Entry>(builder);
  TypeOperations& operations =
      builder.begin(type_signature<Entry>(), sizeof(Entry), alignof(Entry), Kind::structure)
          .operations;
  if constexpr (Destructible<Key> && Destructible<Value>) {
    if constexpr (!std::is_trivially_destructible_v<Entry>)
      operations.destroy = &destroy_objects<Entry>;
    if constexpr (Constructible<Key> && Constructible<Value>)
      operations.construct = &construct_object<Entry>;
    if constexpr (Copyable<Key> && Copyable<Value>) operations.copy = &copy_object<Entry>;
  }
  Entry& sample = object_at<Entry>(builder.sample());
  builder.add_field("key", builder.offset_in_sample(detail::address_of(sample.first)),
                    type_slot<Key>, {.renamed_from = "first"});
  builder.add_field("value", builder.offset_in_sample(detail::address_of(sample.second)),
                    type_slot<Value>, {.renamed_from = "second"});
}

template <class Entry>
VITRINE_HIDDEN inline TypeSlot entry_slot{&describe_entry<Entry>, nullptr};

template <class T>
consteval bool can_be_filled() {
  using Key = typename T::key_type;
  if constexpr (Map<T>) {
    if (!Constructible<typename T::mapped_type> || !Relocatable<typename T::mapped_type>)
      return false;
  }
  return Constructible<Key> && Copyable<Key>;
}

template <class T>
VITRINE_HIDDEN bool insert_element(const TypeInfo&, void* container, void* loose) {
  T& all = object_at<T>(container);
  auto& element = object_at<typename T::value_type>(loose);
  const auto before = all.size();
  if constexpr (Map<T>) {
    all.emplace_hint(all.end(), detail::moved_key(element), std::move(element.second));
  } else {
    all.emplace_hint(all.end(), std::move(element));
  }
  return all.size() != before;
}

// The key is copied, since erasing may hash it again.
template <class T>
VITRINE_HIDDEN void take_element(const TypeInfo&, void* container, const void* held, void* target) {
  using Element = typename T::value_type;
  T& all = object_at<T>(container);
  auto& element = object_at<Element>(held);
  const auto place_of = [&](const auto& key) {
    // Making a range walks all of it, which would make it quadratic to remove a key's elements.
    auto place = all.find(key);
    if (place != all.end() && detail::address_of(*place) != held)
      place = all.equal_range(key).first;
    // A key such as NaN is not found, even though it is there.
    for (; place != all.end() && detail::address_of(*place) != held;) ++place;
    if (place == all.end())
      for (place = all.begin(); detail::address_of(*place) != held;) ++place;
    return place;
  };
  if constexpr (Map<T>) {
    ::new (target) Element(element.first, std::move(element.second));
    all.erase(place_of(element.first));
  } else {
    ::new (target) Element(element);
    all.erase(place_of(element));
  }
}

template <class T>
VITRINE_HIDDEN std::size_t find_elements(const TypeInfo&, const void* container, const void* key,
                                         void** out) {
  const auto range =
      object_at<const T>(container).equal_range(object_at<const typename T::key_type>(key));
  std::size_t count = 0;
  for (auto place = range.first; place != range.second; ++place, ++count) {
    if (out != nullptr) out[count] = detail::address_of(*place);
  }
  return count;
}

template <class T>
VITRINE_HIDDEN void arrange_table(const TypeInfo&, void* table, std::size_t buckets,
                                  const std::size_t* order) {
  T& all = object_at<T>(table);
  T arranged(all.get_allocator());
  if (arranged.bucket_count() != buckets) arranged.rehash(buckets);
  const std::size_t count = all.size();
  const auto nodes = std::make_unique<typename T::node_type[]>(count);
  for (std::size_t at = 0; at < count; ++at) nodes[at] = all.extract(all.begin());
  // A table puts an element before the others of its bucket, and a bucket's first before all.
  for (std::size_t end = count; end != 0;) {
    std::size_t start = end - 1;
#if defined(_LIBCPP_VERSION)
    // But its multisets and multimaps put one after the others of its bucket.
    if constexpr (requires { *arranged.insert(std::move(nodes[0])); }) {
      const auto bucket = [&](const auto& node) {
        if constexpr (Map<T>) {
          return arranged.bucket(node.key());
        } else {
          return arranged.bucket(node.value());
        }
      };
      while (start != 0 && bucket(nodes[order[start - 1]]) == bucket(nodes[order[start]])) --start;
    }
#endif
    for (std::size_t at = start; at < end; ++at) arranged.insert(std::move(nodes[order[at]]));
    end = start;
  }
  all.swap(arranged);
}

template <class T>
VITRINE_HIDDEN void describe_keyed(TypeBuilder& builder) {
  using Element = typename T::value_type;
  constexpr bool is_unique = requires(T& all) { all.emplace(std::declval<Element>()).second; } &&
                             !requires(T& all) { *all.emplace(std::declval<Element>()); };
  TypeInfo& info = builder.info();
  describe_elements<T>(info);
  info.form =
      Map<T> ? (is_unique ? Form::map : Form::multimap) : (is_unique ? Form::set : Form::multiset);
  info.unordered = Hashed<T>;
  info.operations.find = [](const TypeInfo&, const void* container, const void* key) {
    const T& all = object_at<T>(container);
    const auto found = all.find(object_at<const typename T::key_type>(key));
    return found == all.end() ? nullptr : detail::address_of(*found);
  };
  if constexpr (!is_unique) info.operations.find_all = &find_elements<T>;
  if constexpr (Hashed<T> && is_standard_type<T>) {
    info.operations.bucket_count = [](const TypeInfo&, const void* table) -> std::size_t {
      return object_at<T>(table).bucket_count();
    };
    info.operations.arrange = &arrange_table<T>;
  }
  if constexpr (can_be_filled<T>()) {
    info.operations.resize = [](const TypeInfo&, void* all, std::size_t) {
      object_at<T>(all).clear();
    };
    info.operations.insert = &insert_element<T>;
    info.operations.take = &take_element<T>;
  }
  if constexpr (Map<T>) {
    builder.set_element(entry_slot<Element>);
  } else {
    builder.set_element(type_slot<Element>);
  }
}

template <Container T>
VITRINE_HIDDEN void describe_container(TypeBuilder& builder) {
  if constexpr (Text<T>) {
    describe_text<T>(builder);
  } else if constexpr (Keyed<T>) {
    describe_keyed<T>(builder);
  } else if constexpr (List<T>) {
    describe_list<T>(builder);
  } else {
    describe_bit_list<T>(builder);
  }
}

}  // namespace vitrine::detail
