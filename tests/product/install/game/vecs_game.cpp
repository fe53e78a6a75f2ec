#include <cstdio>

#include "VECS.h"

int main() {
  vecs::Registry registry;
  for (int i = 0; i < 1000; ++i) registry.Insert(0.5F);
  std::printf("%zu entities\n", registry.Size());
}
