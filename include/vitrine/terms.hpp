// What can stand in world.query<...>() and among a system's parameters, besides T, const T, Entity,
// and T* or const T* for a component that may be missing.
#pragma once

#include <vitrine/component.hpp>
#include <vitrine/entity.hpp>

#include <cstdint>

namespace vitrine {

// Filters. In a query they pass no argument to the loop's body.
template <class T>
struct With {};
template <class T>
struct Without {};
template <class T>
struct Added {};
template <class T>
struct Changed {};
template <class T>
struct Removed {};
struct ParentsFirst {};

// The T of the entity's parent. With Parent<T*>, entities match even if there is none.
template <class T>
class Parent {
 public:
  explicit Parent(const T* value) : value_(value) {}
  const T& operator*() const { return *value_; }
  const T* operator->() const { return value_; }

 private:
  const T* value_;
};

template <class T>
class Parent<T*> : public Parent<T> {
 public:
  using Parent<T>::Parent;
  explicit operator bool() const { return this->operator->() != nullptr; }
};

// The body runs once for each pair of the relation R that the entity is the source of.
template <class R>
class Pair {
 public:
  Pair(Entity target, R* data) : target_(target), data_(data) {}
  [[nodiscard]] Entity target() const { return target_; }
  R& operator*() const { return *data_; }
  R* operator->() const { return data_; }

 private:
  Entity target_;
  R* data_;
};

// The body runs once for each instance in the entity's Many<T>.
template <class T>
class Each {
 public:
  explicit Each(T* instance) : instance_(instance) {}
  T& operator*() const { return *instance_; }
  T* operator->() const { return instance_; }

 private:
  T* instance_;
};

// The World's one T.
template <class T>
class Res {
 public:
  explicit Res(T* resource) : resource_(resource) {}
  T& operator*() const { return *resource_; }
  T* operator->() const { return resource_; }

 private:
  T* resource_;
};

// One term of a query that is built at run time.
struct QueryTerm {
  enum class Use : std::uint8_t {
    read,
    write,
    read_optional,
    write_optional,
    with,
    without,
    added,
    changed,
    removed,
  };

  ComponentId component = ComponentId::none;
  Use use = Use::read;
  Entity target{};  // For `with` and `without` on a relation; the default is any target.
};

}  // namespace vitrine
