// Reads a system's terms off its function's signature.
#pragma once

#include <vitrine/system_parameters.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace vitrine::detail::inline ecs {

// The words of these three terms point to a place that holds the World's present address.
template <class V>
struct WorldTerm : UniformTerm<V, World> {
  VITRINE_INLINE static V open(void* word) { return V{*static_cast<World**>(word)}; }
};

template <>
struct Term<Commands> : WorldTerm<Commands> {
  static constexpr TermSpec spec{TermKind::commands};
};

template <class E>
struct Term<EventWriter<E>> : WorldTerm<EventWriter<E>> {
  static constexpr TermSpec spec{TermKind::event_writer, Access::write, &EventKey<E>::key};
};

template <>
struct Term<World> {
  static constexpr TermSpec spec{TermKind::world};
  using Cursor = World*;
  VITRINE_INLINE static World* open(void* word) { return *static_cast<World**>(word); }
  VITRINE_INLINE static World& at(World* world, std::size_t /*row*/) { return *world; }
};

template <>
struct Term<Time> : UniformTerm<Time, Time> {
  static constexpr TermSpec spec{TermKind::time};
  VITRINE_INLINE static Time open(void* word) { return *static_cast<const Time*>(word); }
};

template <class E>
struct Term<EventReader<E>> : UniformTerm<EventReader<E>, EventCursor> {
  static constexpr TermSpec spec{TermKind::event_reader, Access::read, &EventKey<E>::key};
  static EventReader<E>& at(EventReader<E>& reader, std::size_t /*row*/) {
    repeat_events(*reader.cursor_);
    return reader;
  }
};

template <class... Ts>
struct Term<Query<Ts...>> : UniformTerm<Query<Ts...>, QueryData> {
  static constexpr TermSpec spec{TermKind::query, Access::read, nullptr,
                                 &QuerySignatureOf<Ts...>::value};
  static Query<Ts...> open(void* word) {
    return Query<Ts...>{QueryHandle{static_cast<QueryData*>(word)}};
  }
};

// `Position&` writes; `const Position&` and `Position` read; other terms stand for themselves.
template <class P, class T = std::remove_cvref_t<P>>
using TermOfParameter =
    std::conditional_t<Term<T>::spec.kind != TermKind::required || std::is_same_v<P, T&>, T,
                       const T>;

class SystemFunction {
 public:
  virtual ~SystemFunction() = default;
  [[nodiscard]] virtual void* address() = 0;
};

template <class F>
class SystemFunctionOf final : public SystemFunction {
 public:
  explicit SystemFunctionOf(F function) : function_(std::move(function)) {}
  [[nodiscard]] void* address() override { return std::addressof(function_); }

 private:
  F function_;
};

struct SystemSpec {
  const QuerySignature* signature;
  const Kernels* kernels;
  bool captures;  // It may share state that its signature does not show.
};

template <class F, class... Ts, std::size_t... Is>
constexpr SystemSpec make_system_spec(std::index_sequence<Is...>) {
  static_assert(distinct<Bare<Ts>...>, "a system names each parameter type only once");
  return {&QuerySignatureOf<Ts...>::value,
          &KernelsOf<RowLoop<F, Argument<Ts, run_header_words + Is>...>>::value,
          !std::is_empty_v<F> && !std::is_pointer_v<F>};
}

template <class F, class... Ps>
struct SystemOf {
  static constexpr SystemSpec spec =
      make_system_spec<F, TermOfParameter<Ps>...>(std::index_sequence_for<Ps...>{});
};

template <class F, class R, class... Ps>
SystemOf<F, Ps...> deduce_system(R (*)(Ps...));
template <class F, class C, class R, class... Ps>
SystemOf<F, Ps...> deduce_system(R (C::*)(Ps...));
template <class F, class C, class R, class... Ps>
SystemOf<F, Ps...> deduce_system(R (C::*)(Ps...) const);

template <class F>
constexpr SystemSpec system_spec() {
  if constexpr (std::is_pointer_v<F>) {
    return decltype(deduce_system<F>(F{}))::spec;
  } else if constexpr (requires { &F::operator(); }) {
    return decltype(deduce_system<F>(&F::operator()))::spec;
  } else {
    static_assert(sizeof(F) == 0,
                  "a system is a function whose parameters have named types, not auto");
    return {};
  }
}

class Condition {
 public:
  virtual ~Condition() = default;
  [[nodiscard]] virtual bool holds(World& world) = 0;
};

template <class F>
class ConditionOf final : public Condition {
 public:
  explicit ConditionOf(F function) : function_(std::move(function)) {}
  [[nodiscard]] bool holds([[maybe_unused]] World& world) override {
    if constexpr (std::is_invocable_v<F&, World&>) {
      return static_cast<bool>(function_(world));
    } else {
      return static_cast<bool>(function_());
    }
  }

 private:
  F function_;
};

struct SystemDefinition;
class ScheduleState;

}  // namespace vitrine::detail::inline ecs
