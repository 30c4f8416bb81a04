// kernel_tiling.h: the high-level library's tilings as the plain structs that a kernel reads.
#pragma once

#include "fields.h"

#define VIZKIT_U(name) uint32_t name = 0;
#define VIZKIT_I(name) int32_t name = 0;
#define VIZKIT_F(Type, name) Type name = 0;
#define VIZKIT_A(Type, count, name) Type name[count] = {};
#define VIZKIT_S(Type, name) Type name;
#define VIZKIT_STRUCT(Name)                                                    \
    namespace AscendC::tiling {                                                \
    struct Name {                                                              \
        VIZKIT_FIELDS_##Name(VIZKIT_U, VIZKIT_I, VIZKIT_F, VIZKIT_A, VIZKIT_S) \
    };                                                                         \
    }                                                                          \
    using AscendC::tiling::Name;

VIZKIT_HIGH_LEVEL_STRUCTS(VIZKIT_STRUCT)

#undef VIZKIT_U
#undef VIZKIT_I
#undef VIZKIT_F
#undef VIZKIT_A
#undef VIZKIT_S
#undef VIZKIT_STRUCT
