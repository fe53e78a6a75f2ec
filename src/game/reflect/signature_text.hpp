// Reads names out of the function signatures that g++, clang and MSVC print.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::reflect {

// The T in the signature of type_signature<T>(), as the compiler spelled it.
std::string_view type_in_signature(std::string_view signature);

// Each "x" of the addresses "&vitrine_sample<T>.object.x" in a signature of members_signature().
std::vector<std::string_view> fields_in_signature(std::string_view signature);

// Each value in a signature of value_signature(), as the compiler spelled it.
std::vector<std::string_view> values_in_signature(std::string_view signature);

// One entry for each value in a signature of value_signature(); empty where it has no name.
std::vector<std::string_view> enumerators_in_signature(std::string_view signature);

// The names of the functions around a local type, "open_door", where the compiler shows them.
std::string functions_in_signature(std::string_view signature);

// Normal names whose last argument is the template's default, such as "Ring<float, 8>".
using DefaultArguments = std::vector<std::string>;

// The type's arguments are `before` others and then the values, the first `needed` of which are no
// defaults. It is also remembered for is_same_type_name.
void add_default_arguments(DefaultArguments& defaults, std::string_view type, std::size_t before,
                           const std::vector<std::string_view>& values, std::size_t needed);

// One spelling for all compilers: "std::vector<unsigned long>", "(anonymous)::Item".
std::string normalize_type_name(std::string_view name, const DefaultArguments& defaults = {});

// Whether two names differ only in spelling, as those that older files have from g++ and from clang
// do. It knows the default arguments of the types that have been described.
bool is_same_type_name(std::string_view first, std::string_view second);

// Of normal names: "Box<Vec<3>>" beside "Box<Vec<3, float>>".
bool lacks_only_last_arguments(std::string_view name, std::string_view full);

// A normal name with `spelling` in place of each integer type "long" and "long long".
std::string with_long_spelled(std::string_view name, std::string_view spelling);

// What a variant's alternative of this normal name is called: "GoTo" for "ai::GoTo<int>".
std::string name_as_identifier(std::string_view name);
// "ai_GoTo_int", for when that is not enough.
std::string whole_name_as_identifier(std::string_view name);

// The index of the first of `stops` outside brackets and quotes, or of the bracket that closes the
// enclosing pair, or else the text's size. A stop is a bracket or one of ",:;".
std::size_t find_outside_brackets(std::string_view text, std::size_t from, std::string_view stops);

// Cuts at the commas outside brackets, up to the end of the enclosing pair.
std::vector<std::string_view> split_list(std::string_view text);

std::string_view trimmed(std::string_view text);
bool is_identifier_character(char c);
bool is_identifier(std::string_view text);

}  // namespace vitrine::reflect
