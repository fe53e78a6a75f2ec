#include <vitrine/reflect.hpp>

namespace library {

struct Item {
#if LIBRARY_IS_WIDE
  double weight = 2;
#else
  float weight = 1;
#endif
};

const vitrine::TypeInfo& LIBRARY_TYPE() { return vitrine::type_of<Item>(); }

}  // namespace library
