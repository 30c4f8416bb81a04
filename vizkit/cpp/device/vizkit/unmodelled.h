// Calls that are not modelled compile and are refused when reached, so a kernel's other branches run.
// isa/refused.py lists their names. Here are the forms of modelled calls that are refused.
#pragma once

namespace AscendC {

#define VIZKIT_REFUSED(Name, what, ...) \
    template <typename T, auto...>      \
    void Name(__VA_ARGS__, VIZKIT_SITE) { vizkit::call(site, "refuse", what); }

}  // namespace AscendC
