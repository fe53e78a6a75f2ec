// Turns the types in a query or a system's signature into constants for the compiled core, and the
// core's pointers back into arguments.
//
// The core hands a loop "runs": for each stretch of rows, one word for the row count, one for the
// entities, and one for each term. A term's Cursor is made from its word, once a run.
#pragma once

#include <vitrine/detail/core.hpp>
#include <vitrine/terms.hpp>

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace vitrine::detail::inline ecs {

inline constexpr std::size_t run_header_words = 2;

enum class TermKind : std::uint8_t {
  entity,
  required,
  optional,
  with,
  without,
  any_of,  // The first of a group; the rest are `or_else`.
  or_else,
  added,
  changed,
  removed,
  parent,
  optional_parent,
  pair,
  instance,
  resource,
  parents_first,
  include_disabled,
  hears_restores,
  rolls_back,
  // Only systems have these.
  world,
  commands,
  time,
  event_reader,
  event_writer,
  query,
};

constexpr bool follows_changes(TermKind kind) {
  return kind == TermKind::added || kind == TermKind::changed || kind == TermKind::removed;
}

struct QuerySignature;

struct TermSpec {
  TermKind kind;
  Access access = Access::read;
  const TypeKey* key = nullptr;
  const QuerySignature* query = nullptr;
};

struct QuerySignature : Key {
  std::uint32_t count;
  const TermSpec* terms;
};

// What the word of a Pair<R> term points to.
struct PairView {
  Entity target;
  void* data;
};

template <class T>
inline constexpr Access access_of = std::is_const_v<T> ? Access::read : Access::write;

template <class T>
struct Term {
  static constexpr TermSpec spec{TermKind::required, access_of<T>, &ComponentKey<T>::key};
  using Value = T&;
  using Cursor = T*;
  VITRINE_INLINE static Cursor open(void* word) { return static_cast<T*>(word); }
  VITRINE_INLINE static T& at(Cursor cursor, std::size_t row) { return cursor[row]; }
  static std::span<T> span(void* word, std::size_t rows) { return {open(word), rows}; }
};

template <class T>
struct Term<T&> : Term<T> {};

template <class T>
struct Term<T*> {
  static constexpr TermSpec spec{TermKind::optional, access_of<T>, &ComponentKey<T>::key};
  using Value = T*;
  using Cursor = T*;
  VITRINE_INLINE static Cursor open(void* word) { return static_cast<T*>(word); }
  VITRINE_INLINE static T* at(Cursor cursor, std::size_t row) {
    return cursor != nullptr ? cursor + row : nullptr;
  }
  static std::span<T> span(void* word, std::size_t rows) {
    return {open(word), word != nullptr ? rows : 0};
  }
};

template <>
struct Term<Entity> {
  static constexpr TermSpec spec{TermKind::entity};
  using Value = Entity;
  using Cursor = const Entity*;
  VITRINE_INLINE static Cursor open(void* word) { return static_cast<const Entity*>(word); }
  VITRINE_INLINE static Entity at(Cursor cursor, std::size_t row) { return cursor[row]; }
  static std::span<const Entity> span(void* word, std::size_t rows) { return {open(word), rows}; }
};

// A term whose value is the same for all rows of a run.
template <class V, class Pointee>
struct UniformTerm {
  using Value = V;
  using Cursor = V;
  VITRINE_INLINE static V open(void* word) { return V{static_cast<Pointee*>(word)}; }
  VITRINE_INLINE static V& at(V& cursor, std::size_t /*row*/) { return cursor; }
  static V span(void* word, std::size_t /*rows*/) { return open(word); }
};

template <class T>
struct Term<Res<T>> : UniformTerm<Res<T>, T> {
  static constexpr TermSpec spec{TermKind::resource, access_of<T>, &ResourceKey<T>::key};
};

template <class T>
struct Term<Parent<T>> : UniformTerm<Parent<T>, const T> {
  static constexpr TermSpec spec{TermKind::parent, Access::read, &ComponentKey<T>::key};
};

template <class T>
struct Term<Parent<T*>> : UniformTerm<Parent<T*>, const T> {
  static constexpr TermSpec spec{TermKind::optional_parent, Access::read, &ComponentKey<T>::key};
};

template <class T>
struct Term<Each<T>> : UniformTerm<Each<T>, T> {
  static constexpr TermSpec spec{TermKind::instance, access_of<T>,
                                 &ComponentKey<Many<std::remove_const_t<T>>>::key};
};

template <class R>
struct Term<Pair<R>> : UniformTerm<Pair<R>, R> {
  static constexpr TermSpec spec{TermKind::pair, access_of<R>, &RelationKey<R>::key};
  static Pair<R> open(void* word) {
    const PairView& pair = *static_cast<const PairView*>(word);
    return {pair.target, static_cast<R*>(pair.data)};
  }
  static Pair<R> span(void* word, std::size_t /*rows*/) { return open(word); }
};

template <>
struct Term<const Entity> : Term<Entity> {};
template <class T>
struct Term<const Res<T>> : Term<Res<T>> {};
template <class T>
struct Term<const Parent<T>> : Term<Parent<T>> {};
template <class T>
struct Term<const Each<T>> : Term<Each<T>> {};
template <class R>
struct Term<const Pair<R>> : Term<Pair<R>> {};

template <class V>
struct FilterTerm {
  static constexpr bool is_filter = true;
  using Cursor = V;
  VITRINE_INLINE static V open(void* /*word*/) { return {}; }
  VITRINE_INLINE static V& at(V& cursor, std::size_t /*row*/) { return cursor; }
};

template <class T>
struct Term<With<T>> : FilterTerm<With<T>> {
  static constexpr TermSpec spec{TermKind::with, Access::read, &ComponentKey<T>::key};
};
template <class T>
struct Term<Without<T>> : FilterTerm<Without<T>> {
  static constexpr TermSpec spec{TermKind::without, Access::read, &ComponentKey<T>::key};
};
template <class T>
struct Term<Added<T>> : FilterTerm<Added<T>> {
  static constexpr TermSpec spec{TermKind::added, Access::read, &ComponentKey<T>::key};
};
template <class T>
struct Term<Changed<T>> : FilterTerm<Changed<T>> {
  static constexpr TermSpec spec{TermKind::changed, Access::read, &ComponentKey<T>::key};
};
template <class T>
struct Term<Removed<T>> : FilterTerm<Removed<T>> {
  static constexpr TermSpec spec{TermKind::removed, Access::read, &ComponentKey<T>::key};
};
template <>
struct Term<ParentsFirst> : FilterTerm<ParentsFirst> {
  static constexpr TermSpec spec{TermKind::parents_first};
};

constexpr std::uint32_t hash_terms(const TermSpec* terms, std::size_t count) {
  std::uint32_t seed = 0x9A;
  for (std::size_t i = 0; i < count; ++i) {
    seed = mix_hash(seed, static_cast<std::uint32_t>(terms[i].kind) * 2 +
                              static_cast<std::uint32_t>(terms[i].access));
  }
  return seed;
}

template <class T>
using Bare = std::remove_cv_t<std::remove_pointer_t<std::remove_reference_t<T>>>;

template <class... Ts>
struct VITRINE_HIDDEN QuerySignatureOf {
  static constexpr TermSpec terms[] = {Term<Ts>::spec..., TermSpec{TermKind::entity}};
  static constexpr std::uint32_t hash() {
    std::uint32_t seed = hash_terms(terms, sizeof...(Ts));
    ((seed = mix_hash(seed, name_hash<Bare<Ts>>())), ...);
    return seed;
  }
  static constexpr QuerySignature value{{hash()}, sizeof...(Ts), terms};
};

// An argument of a loop's body: the term T, read from word W of each run.
template <class T, std::size_t W>
struct Argument : Term<T> {
  static constexpr std::size_t word = W;
};

using EntityArgument = Argument<Entity, 1>;

template <class... As>
struct Arguments {};

template <class... As, class... Bs>
Arguments<As..., Bs...> operator+(Arguments<As...>, Arguments<Bs...>);

template <class T>
concept Filter = Term<T>::is_filter;

template <class... Ts, std::size_t... Is>
auto data_arguments(std::index_sequence<Is...>) -> decltype((
    Arguments<>{} + ... +
    std::conditional_t<Filter<Ts>, Arguments<>, Arguments<Argument<Ts, run_header_words + Is>>>{}));

// The terms that pass an argument.
template <class... Ts>
using DataArguments = decltype(data_arguments<Ts...>(std::index_sequence_for<Ts...>{}));

}  // namespace vitrine::detail::inline ecs
