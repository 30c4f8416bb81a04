// Declares calls that are not modelled. They compile with any arguments, and are refused by name when reached.
#pragma once

namespace vizkit::host {

struct AnyArgument {
    template <typename... Values>
    AnyArgument(const Values&...) {}
};

}  // namespace vizkit::host

#define VIZKIT_ANY_4                                                                                      \
    ::vizkit::host::AnyArgument = {}, ::vizkit::host::AnyArgument = {}, ::vizkit::host::AnyArgument = {}, \
    ::vizkit::host::AnyArgument = {}
#define VIZKIT_ANY_ARGUMENTS VIZKIT_ANY_4, VIZKIT_ANY_4, VIZKIT_ANY_4
#define VIZKIT_ANY_TEMPLATE template <typename = void, auto...>
#define VIZKIT_REFUSED(Result, Name) \
    inline Result Name(VIZKIT_ANY_ARGUMENTS) { ::vizkit::host::unmodelled(#Name); }
#define VIZKIT_REFUSED_METHOD(Class, Result, Name) \
    Result Name(VIZKIT_ANY_ARGUMENTS) const { ::vizkit::host::unmodelled(#Class "::" #Name); }
