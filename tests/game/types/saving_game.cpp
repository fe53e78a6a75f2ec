// saving_game save|load FILE: saves a World, or loads one that must be the same. Prints its hash.
// Its classes have a list of fields only where the compiler needs one.
#include <vitrine/ecs.hpp>

#include <array>
#include <cstdio>
#include <map>
#include <string_view>

namespace farm {

enum class Crop : std::uint8_t { wheat, beans };
template <class T, std::size_t Count = 3>
struct Row {
  enum class State { sown, ripe } state;
  T plants[Count];
};

struct Building {
  virtual ~Building() = default;
  std::string name;
};

class Barn : public Building {
 public:
  Barn() = default;
  explicit Barn(vitrine::Entity keeper) : keeper_(keeper), stock_{{Crop::beans, 4}}, bins_{1, 2} {
    name = "north";
    floors_ = 5;
    lean_ = -3;
  }

 private:
#if !defined(__clang__) && !defined(__cpp_impl_reflection)
  friend VITRINE_FIELDS(Barn, name, keeper_, stock_, bins_, floors_, lean_);
#endif
  vitrine::Entity keeper_;
  std::map<Crop, int> stock_;
  std::array<short, 2> bins_{};
  unsigned floors_ : 3 = 0;
  int lean_ : 4 = 0;
};

struct Weight {
  char unit = 'k';
};
struct Sack : Weight {
  double amount = 0;
};
#if !defined(__clang__) && !defined(__cpp_impl_reflection)
VITRINE_FIELDS(Sack, unit, amount);
#endif

}  // namespace farm

int main(int count, char** words) {
  using namespace farm;
  if (count != 3) return 2;
  vitrine::World world;
  world.spawn(Barn(world.spawn(Sack{{}, 2.5})), Row<Crop>{Row<Crop>::State::ripe, {Crop::beans}});
  const std::uint64_t hash = world.state_hash();

  const auto run = [&]() -> vitrine::Status {
    const bool saves = std::string_view(words[1]) == "save";
    const auto snapshot = saves ? world.save() : vitrine::read_snapshot(words[2]);
    if (!snapshot) return snapshot.error();
    if (saves) return vitrine::write_snapshot(*snapshot, words[2]);
    vitrine::World loaded;
    if (vitrine::Status status = loaded.restore(*snapshot); !status) return status;
    if (loaded.state_hash() != hash) return vitrine::Error{"the World that was loaded differs"};
    return {};
  };
  const vitrine::Status status = run();
  std::puts(status ? std::to_string(hash).c_str() : status.error().message.c_str());
  return status ? 0 : 1;
}
