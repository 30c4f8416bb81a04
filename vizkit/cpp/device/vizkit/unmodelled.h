// Calls that are not modelled compile and are refused when reached, so a kernel's other branches run.
// isa/refused.py lists their names. Here are the forms of modelled calls that are refused.
#pragma once

namespace vizkit {

struct Anything {
    template <typename... Values>
    Anything(const Values&...) {}
};

}  // namespace vizkit

namespace AscendC {

#define VIZKIT_ANY vizkit::Anything = {}
#define VIZKIT_REFUSAL(Result, Name)                                                                            \
    Result Name(VIZKIT_ANY, VIZKIT_ANY, VIZKIT_ANY, VIZKIT_ANY, VIZKIT_ANY, VIZKIT_ANY, VIZKIT_ANY, VIZKIT_ANY, \
                VIZKIT_ANY, VIZKIT_ANY, VIZKIT_SITE) {                                                          \
        vizkit::call(site, "refuse", #Name);                                                                    \
        return Result();                                                                                        \
    }
// Its template arguments may start with a type, two types or a value.
#define VIZKIT_UNMODELLED(Name)                                          \
    template <typename T = int64_t, auto...> VIZKIT_REFUSAL(T, Name)     \
    template <typename T, typename, auto...> VIZKIT_REFUSAL(T, Name)     \
    template <auto, auto...> VIZKIT_REFUSAL(int64_t, Name)

#define VIZKIT_REFUSED(Name, what, ...) \
    template <typename T, auto...>      \
    void Name(__VA_ARGS__, VIZKIT_SITE) { vizkit::call(site, "refuse", what); }

}  // namespace AscendC
