/* Ferry for C++17. docs/cpp.md has examples.
 *
 * Include this header alone. Every function of ferry.h is here as fy::NAME, without its `fy_`, and
 * has the contract that the C header gives it, except that:
 *
 * - A failure throws fy::Error, and what C stores through pointers is returned.
 * - An object owns its handle, whatever scopes are open. Copies share it, and the last frees it.
 * - A list is a vector or braces, text is a string, and a number stands for a weak scalar.
 * - fy_NAME_options is fy::NameOptions, which has no `size`. Enumerators keep their C names. */
#ifndef FERRY_FERRY_HPP
#define FERRY_FERRY_HPP

#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "ferry.hpp needs C++17 or later"
#endif

/* <windows.h> has macros of these names. */
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <ferry/cpp/callbacks.hpp>
#include <ferry/cpp/generated.hpp>
#include <ferry/cpp/irregular.hpp>
#include <ferry/cpp/iterative.hpp>

#pragma pop_macro("max")
#pragma pop_macro("min")

#endif
