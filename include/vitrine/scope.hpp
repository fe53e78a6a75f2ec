#pragma once

#include <string_view>

namespace vitrine {

// Names the code from here to the end of the block, so that recordings and breakpoints can say
// what it changed (docs/recording.md). Scopes nest, and cost next to nothing while nobody asks.
//
//   vitrine::Scope scope{world, "physics"};
class Scope {
 public:
  // `target` is a World, a Probe or an EnttProbe.
  template <class Target>
  [[nodiscard]] Scope(Target& target, std::string_view name)
      : target_(target.begin_scope(name) ? &target : nullptr),
        end_([](void* begun) { static_cast<Target*>(begun)->end_scope(); }) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() {
    if (target_ != nullptr) end_(target_);
  }

 private:
  void* target_;
  void (*end_)(void*);
};

}  // namespace vitrine
