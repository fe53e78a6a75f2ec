// The standard library's types other than containers. Those whose headers take long to include are
// known by what they can do.
#pragma once

#include <vitrine/detail/containers.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

namespace vitrine::detail {

// Has a function `describe` for a type that is known by its name. Derived classes do not match.
template <class T>
struct Contents {};

// A std::optional or a pointer that owns, which `make` gives a new value.
template <class Holder, class Element, class Make>
VITRINE_HIDDEN void describe_holder(TypeBuilder& builder, Form form, Make) {
  using Value = std::remove_cv_t<Element>;
  TypeInfo& info = builder.info();
  info.kind = Kind::optional;
  info.form = form;
  info.operations.size = info.operations.capacity = [](const TypeInfo&, const void* holder) {
    return std::size_t{object_at<Holder>(holder) ? 1U : 0U};
  };
  info.operations.data = [](const TypeInfo&, const void* object) {
    Holder& holder = object_at<Holder>(object);
    return holder ? detail::address_of(*holder) : nullptr;
  };
  if constexpr (Constructible<Value>) {
    info.operations.resize = [](const TypeInfo&, void* object, std::size_t count) {
      Holder& holder = object_at<Holder>(object);
      if (count == 0) return holder.reset();
      if (!holder) Make{}(holder);
    };
  }
  builder.set_element(type_slot<Value>);
}

template <class Element>
struct Contents<std::optional<Element>> {
  VITRINE_HIDDEN static void describe(TypeBuilder& builder, TypeInfo&) {
    describe_holder<std::optional<Element>, Element>(builder, Form::plain,
                                                     [](auto& holder) { holder.emplace(); });
  }
};

// What a pointer to a base leads to may be of any class.
template <class T>
concept Pointee = Complete<T> && std::is_object_v<T> && !std::is_array_v<T> &&
                  (!std::is_polymorphic_v<T> || std::is_final_v<T>)&&Destructible<T>;

template <Pointee Element>
struct Contents<std::unique_ptr<Element>> {
  VITRINE_HIDDEN static void describe(TypeBuilder& builder, TypeInfo&) {
    describe_holder<std::unique_ptr<Element>, Element>(builder, Form::unique, [](auto& holder) {
      holder = std::make_unique<typename std::remove_cvref_t<decltype(*holder)>>();
    });
  }
};

template <Pointee Element>
struct Contents<std::shared_ptr<Element>> {
  VITRINE_HIDDEN static void describe(TypeBuilder& builder, TypeInfo& info) {
    info.read_only = std::is_const_v<Element>;
    describe_holder<std::shared_ptr<Element>, Element>(builder, Form::shared, [](auto& holder) {
      holder = std::make_shared<typename std::remove_cvref_t<decltype(*holder)>>();
    });
  }
};

template <class Element, std::size_t Count>
  requires(Count != 0)
struct Contents<std::array<Element, Count>> {
  VITRINE_HIDDEN static void describe(TypeBuilder& builder, TypeInfo&) {
    builder.set_array(type_slot<std::remove_cv_t<Element>>, Count);
  }
};

template <class First, class Second>
  requires std::is_object_v<First> && std::is_object_v<Second>
struct Contents<std::pair<First, Second>> {
  VITRINE_HIDDEN static void describe(TypeBuilder& builder, TypeInfo&) {
    auto& sample = object_at<std::pair<First, Second>>(builder.sample());
    builder.add_field("first", builder.offset_in_sample(detail::address_of(sample.first)),
                      type_slot<std::remove_cv_t<First>>);
    builder.add_field("second", builder.offset_in_sample(detail::address_of(sample.second)),
                      type_slot<std::remove_cv_t<Second>>);
  }
};

template <class... Item>
  requires(sizeof...(Item) != 0) && (std::is_object_v<Item> && ...)
struct Contents<std::tuple<Item...>> {
  VITRINE_HIDDEN static void describe(TypeBuilder& builder, TypeInfo&) {
    std::apply(
        [&](Item&... item) {
          (builder.add_tuple_item(detail::address_of(item), type_slot<std::remove_cv_t<Item>>),
           ...);
        },
        object_at<std::tuple<Item...>>(builder.sample()));
  }
};

template <std::size_t Index, class Variant>
auto* alternative_in(const void* variant) {
  using std::get;  // So that the name is a template's. Variant's own is found by its argument.
  Variant& whole = object_at<Variant>(variant);
  return whole.index() == Index ? __builtin_addressof(get<Index>(whole)) : nullptr;
}

// An optional that lies at the variant's own address.
template <class Variant, std::size_t Index, class Value>
VITRINE_HIDDEN void describe_alternative(TypeBuilder& builder) {
  note_default_arguments<Value>(builder);
  TypeInfo& info =
      builder.begin(type_signature<Value>(), sizeof(Variant), alignof(Variant), Kind::optional);
  info.form = Form::alternative;
  info.operations.size = info.operations.capacity = [](const TypeInfo&, const void* variant) {
    return std::size_t{object_at<Variant>(variant).index() == Index ? 1U : 0U};
  };
  info.operations.data = [](const TypeInfo&, const void* variant) -> void* {
    return const_cast<Value*>(alternative_in<Index, Variant>(variant));
  };
  if constexpr (Constructible<Value>) {
    info.operations.resize = [](const TypeInfo&, void* variant, std::size_t count) {
      if (count != 0) object_at<Variant>(variant).template emplace<Index>();
    };
  }
  builder.set_element(type_slot<Value>);
}

template <class Variant, std::size_t Index, class Value>
VITRINE_HIDDEN inline TypeSlot alternative_slot{&describe_alternative<Variant, Index, Value>,
                                                nullptr};

template <template <class...> class Template, class... Value>
  requires requires(const Template<Value...>& variant) { variant.valueless_by_exception(); } &&
           is_standard_type<Template<Value...>>
struct Contents<Template<Value...>> {
  using Variant = Template<Value...>;
  VITRINE_HIDDEN static void describe(TypeBuilder& builder, TypeInfo& info) {
    info.kind = Kind::structure;
    info.form = Form::variant;
    info.operations.index = [](const TypeInfo&, const void* variant) -> std::size_t {
      return object_at<Variant>(variant).index();
    };
    add(builder, std::index_sequence_for<Value...>{});
  }
  template <std::size_t... Index>
  VITRINE_HIDDEN static void add(TypeBuilder& builder, std::index_sequence<Index...>) {
    (builder.add_alternative(alternative_slot<Variant, Index, std::remove_cv_t<Value>>), ...);
  }
};

template <class T>
concept Duration = sizeof(typename T::rep) == sizeof(T) && requires(T duration) {
  typename T::period;
  duration.count();
};

template <class T>
concept TimePoint =
    sizeof(typename T::duration) == sizeof(T) && requires(T at) { at.time_since_epoch(); };

template <class T>
concept Bitset = requires(T bits) {
  bits.flip().test(0);
  requires T().size() != 0;
};

template <class T>
concept FilePath = requires(T path) { T(path.generic_u8string()).lexically_normal(); };

template <class T>
concept Complex =
    sizeof(T) == 2 * sizeof(typename T::value_type) && requires(T number) { number.imag(); };

template <class T>
concept Atomic = requires(T& atomic) {
  atomic.is_lock_free();
  requires std::is_same_v<decltype(atomic.load()), typename T::value_type>;
};

template <class T>
concept Adaptor = List<typename T::container_type> && requires(T& adaptor) { adaptor.pop(); };

template <class T>
concept RandomEngine = Trivial<T> && requires(T engine) { engine.discard(engine()); };

template <class T>
concept RandomDistribution =
    Trivial<T> && requires(T distribution) { distribution.param(distribution.param()); };

template <class T>
VITRINE_HIDDEN void describe_bitset(TypeBuilder& builder) {
  using Bits = std::array<bool, T().size()>;
  set_proxy<T>(
      builder,
      [](const T& packed) {
        Bits bits;
        for (std::size_t at = 0; at < bits.size(); ++at) bits[at] = packed[at];
        return bits;
      },
      [](T& packed, const Bits& bits) {
        for (std::size_t at = 0; at < bits.size(); ++at) packed[at] = bits[at];
      });
}

template <class T>
VITRINE_HIDDEN void describe_file_path(TypeBuilder& builder) {
  using Utf8 = decltype(std::declval<T>().generic_u8string());
  set_proxy<T>(
      builder,
      [](const T& path) {
        const Utf8 text = path.u8string();
        return std::string(text.begin(), text.end());
      },
      [](T& path, const std::string& text) { path = Utf8(text.begin(), text.end()); });
}

// Its container is its first member.
template <class T>
VITRINE_HIDDEN void describe_adaptor(TypeBuilder& builder) {
  using Elements = typename T::container_type;
  constexpr bool is_heap = requires { typename T::value_compare; };
  if constexpr (is_heap && Copyable<Elements>) {
    // Pushing in order leaves a heap as it is, and mends one whose values have changed.
    set_proxy<T>(
        builder, [](const T& heap) { return object_at<const Elements>(detail::address_of(heap)); },
        [](T& heap, const Elements& elements) {
          heap = T();
          for (const auto& element : elements) heap.push(element);
        });
  } else {
    builder.info().read_only = is_heap;
    describe_list<Elements>(builder);
  }
}

// The standard gives no way to the state but a stream, whose text differs between libraries too.
template <class T>
VITRINE_HIDDEN void describe_random_engine(TypeBuilder& builder) {
#if defined(_LIBCPP_VERSION)
  constexpr const char* name = sizeof(T) > 8 ? "libcxx_state" : "state";
#elif defined(_MSVC_STL_VERSION)
  constexpr const char* name = sizeof(T) > 8 ? "msvc_state" : "state";
#else
  constexpr const char* name = "state";
#endif
  using Word = std::conditional_t<alignof(T) % 8 == 0, std::uint64_t, std::uint32_t>;
  if constexpr (sizeof(T) <= 8) {
    builder.add_field(name, 0, type_slot<typename T::result_type>);
  } else {
    builder.add_field(name, 0, type_slot<Word[sizeof(T) / sizeof(Word)]>);
    builder.info().saves_bytes = true;
  }
  builder.info().read_only = true;
}

// False if nothing can be seen of it.
template <class T>
VITRINE_HIDDEN bool describe_standard_type(TypeBuilder& builder) {
  if constexpr (Duration<T>) {
    builder.add_field("count", 0, type_slot<typename T::rep>);
  } else if constexpr (TimePoint<T>) {
    builder.look_like(type_slot<typename T::duration>);
  } else if constexpr (Bitset<T>) {
    describe_bitset<T>(builder);
  } else if constexpr (FilePath<T>) {
    describe_file_path<T>(builder);
  } else if constexpr (Complex<T>) {
    builder.add_field("real", 0, type_slot<typename T::value_type>);
    builder.add_field("imag", sizeof(T) / 2, type_slot<typename T::value_type>);
  } else if constexpr (Atomic<T>) {
    set_proxy<T>(
        builder, [](const T& atomic) { return atomic.load(); },
        [](T& atomic, typename T::value_type value) { atomic.store(value); });
  } else if constexpr (Adaptor<T>) {
    if constexpr (requires { requires !std::is_empty_v<typename T::value_compare>; }) return false;
    describe_adaptor<T>(builder);
  } else if constexpr (RandomEngine<T>) {
    describe_random_engine<T>(builder);
  } else {
    // Dates and distributions hold only numbers.
    builder.info().saves_bytes = RandomDistribution<T> || requires(T date) { date.ok(); };
    if (builder.info().saves_bytes && !builder.info().operations.clear_padding)
      builder.info().operations.clear_padding = &clear_no_padding;
    return false;
  }
  return true;
}

}  // namespace vitrine::detail
