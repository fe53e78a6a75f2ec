#pragma once

#include "game/ecs/storage/allocator.hpp"
#include "game/ecs/storage/component.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vitrine::detail::inline ecs {

struct SpawnRecipe;

// A structural change that waits for the outermost loop to end.
struct Command {
  // The numbers are stored in files.
  enum class Kind : std::uint8_t {
    spawn,
    destroy,
    clear,
    set,
    overwrite,  // A set that has been done already, and is done again in its turn.
    add,
    remove,
    edit,
    bulk,
    relate,
    unrelate,
    unrelate_all,
    set_parent,
    instantiate,
    clone,
    send,
    nothing,
  };

  Kind kind;
  bool foreseen = false;
  std::uint32_t value_count = 0;
  Command* next = nullptr;
  Entity entity;
  Entity target;
  Component* component = nullptr;
  SpawnRecipe* recipe = nullptr;  // Of a spawn, or of what an instance overrides.
  EntityEdit edit = nullptr;
  std::size_t number = 0;  // A child's position, or how many roots.
  Entity* roots = nullptr;
  void** values = nullptr;  // The command owns them.
  const TypeInfo** types = nullptr;

  // The handles that it will bring to life.
  [[nodiscard]] std::span<const Entity> promised() const {
    if (kind == Kind::spawn) return {&entity, 1};
    return {roots, kind == Kind::instantiate || kind == Kind::clone ? number : 0};
  }
  void destroy_values() {
    for (; value_count != 0; --value_count) {
      detail::destroy_values(*types[value_count - 1], values[value_count - 1]);
    }
  }
};

constexpr bool has_recipe(Command::Kind kind) {
  return kind == Command::Kind::spawn || kind == Command::Kind::instantiate;
}

// Whether it has a value for each of its components.
constexpr bool carries_values(Command::Kind kind) {
  using enum Command::Kind;
  return has_recipe(kind) || kind == set || kind == overwrite || kind == relate || kind == send;
}

// A list of commands, and the memory for them and their values. The memory is kept for reuse.
class CommandBuffer : Immovable {
 public:
  explicit CommandBuffer(Allocator& allocator) : allocator_(&allocator) {}
  ~CommandBuffer() { release(); }

  [[nodiscard]] bool empty() const { return first_ == nullptr; }
  [[nodiscard]] const Command* first() const { return first_; }

  [[nodiscard]] void* allocate(std::size_t size, std::size_t alignment);
  template <class T>
  [[nodiscard]] T* allocate_array(std::size_t count) {
    return static_cast<T*>(allocate(count * sizeof(T), alignof(T)));
  }

  Command& push(const Command& command) {
    auto* added = ::new (allocate_array<Command>(1)) Command{command};
    (first_ == nullptr ? first_ : last_->next) = added;
    return *(last_ = added);
  }
  // Empties the buffer into the front of a list. The commands stay in its memory.
  void move_in_front_of(Command*& list) {
    VITRINE_ASSERT(!empty(), "there are commands to move");
    last_->next = std::exchange(list, std::exchange(first_, nullptr));
    foreseen_ = nullptr;
  }
  // Visits each command once, whichever buffer it is in by then.
  template <class F>
  void for_each_unforeseen(F visit) {
    for (Command* next = foreseen_ != nullptr ? foreseen_->next : first_; next != nullptr;
         next = next->next) {
      if (!std::exchange(next->foreseen, true)) visit(*next);
      foreseen_ = next;
    }
  }
  // The commands stay in the memory of `other`.
  void take_over(CommandBuffer& other);

  // No command in this buffer's memory may be waiting.
  void rewind();
  void release();

 private:
  struct Page {
    std::byte* memory;
    std::size_t size;
  };

  Allocator* allocator_;
  Command* first_ = nullptr;
  Command* last_ = nullptr;
  Command* foreseen_ = nullptr;
  std::vector<Page> pages_;
  std::size_t page_ = 0;
  std::size_t used_ = 0;
};

}  // namespace vitrine::detail::inline ecs
