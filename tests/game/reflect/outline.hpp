#pragma once

#include <vitrine/reflect.hpp>

#include <string>

namespace vitrine::test {

// "x: float @0, y: float @4"
inline std::string outline(const TypeInfo& type) {
  if (type.kind == Kind::opaque) return "opaque";
  std::string text;
  for (const FieldInfo& field : type.fields) {
    text.append(text.empty() ? "" : ", ").append(field.name).append(": ").append(field.type->name);
    text.append(" @").append(std::to_string(field.offset));
  }
  for (const EnumeratorInfo& enumerator : type.enumerators) {
    text.append(text.empty() ? "" : ", ").append(enumerator.name);
    text.append(" = ").append(std::to_string(enumerator.value));
  }
  return text;
}

template <class T>
std::string outline() {
  return outline(type_of<T>());
}

template <class T>
std::string text_of(const T& object) {
  const TypeInfo& type = type_of<T>();
  return type.operations.text ? type.operations.text(type, &object) : "(no text)";
}

}  // namespace vitrine::test
