// What a supervisor and its hosts send each other. Any plain struct is a message: it goes by its
// type's name, and reflection writes its numbers, enums, strings, vectors and optionals.
#pragma once

#include <vitrine/reflect.hpp>

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vitrine::host_link {

using Message = std::vector<std::byte>;

[[nodiscard]] Message pack(const TypeInfo& type, const void* object);
// False if the message is of another type, or does not fit this one.
[[nodiscard]] bool unpack(const Message& message, const TypeInfo& type, void* object);
[[nodiscard]] std::string_view type_name_of(const Message& message);

template <class T>
[[nodiscard]] Message pack(const T& message) {
  return pack(type_of<T>(), &message);
}

// Hands each message to the handlers of its type, after the `Context` that deliver() is given.
template <class... Context>
class Handlers {
 public:
  // handler(Context..., T&&)
  template <class T, class F>
  void on(F handler) {
    handlers_.emplace(type_of<T>().name, [handler](Context... context, const Message& message) {
      if (T read{}; unpack(message, type_of<T>(), &read)) handler(context..., std::move(read));
    });
  }

  void deliver(Context... context, const Message& message) const {
    const auto [first, last] = handlers_.equal_range(type_name_of(message));
    for (auto at = first; at != last; ++at) at->second(context..., message);
  }

 private:
  std::multimap<std::string_view, std::function<void(Context..., const Message&)>> handlers_;
};

}  // namespace vitrine::host_link
