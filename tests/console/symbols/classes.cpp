#include "classes.hpp"

// It has the name and the size of the other, but is no component.
namespace zoo {
int count_visitors() {
  class Visitor {
   public:
    float height = 1.5F;
  };
  return static_cast<int>(Visitor().height);
}
}  // namespace zoo

template <class... T>
std::vector<const vitrine::TypeInfo*> types_of() {
  return {&vitrine::type_of<T>()...};
}

std::vector<const vitrine::TypeInfo*> zoo_types() {
  using namespace zoo;
  return types_of<Stomach, Thirst, Keeper, Tight, Token, Walk, Pen, NestedBox, Box<float>, Box<int>,
                  Box<Visitor>, Box<Point<2, int>>, Crate<long>::Lid, Ticket, Lamp, Visitor>();
}
