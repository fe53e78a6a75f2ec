// None of these compiles. check.cmake looks for each line's message among the compiler's errors.
#include "VECS.h"

void refused_calls(vecs::Registry& registry, vecs::Handle handle) {
  registry.Insert(1, 2);                   // each component type only once
  registry.Put(handle, 1.5, 'a', 2.5);     // each component type only once
  registry.Insert(1, handle);              // vecs::Handle is not a component
  registry.GetView<vecs::Handle&, int>();  // write Handle, not Handle&
  registry.Get<vecs::Handle&>(handle);     // write Handle, not Handle&
  registry.Insert();                       // no matching
}
