// The high-level library's tilings in the form with setters and getters, which an operator's own struct can nest.
#pragma once

#include "plain_structs.h"

#define VIZKIT_U(name) TILING_DATA_FIELD_DEF(uint32_t, name);
#define VIZKIT_I(name) TILING_DATA_FIELD_DEF(int32_t, name);
#define VIZKIT_F(Type, name) TILING_DATA_FIELD_DEF(Type, name);
#define VIZKIT_A(Type, count, name) TILING_DATA_FIELD_DEF_ARR(Type, count, name);
#define VIZKIT_S(Type, name) TILING_DATA_FIELD_DEF_STRUCT(Type, name);
#define VIZKIT_STRUCT(Name)                                                \
    BEGIN_TILING_DATA_DEF(Name)                                            \
    VIZKIT_FIELDS_##Name(VIZKIT_U, VIZKIT_I, VIZKIT_F, VIZKIT_A, VIZKIT_S) \
    END_TILING_DATA_DEF;

namespace optiling {
VIZKIT_HIGH_LEVEL_STRUCTS(VIZKIT_STRUCT)
}

#undef VIZKIT_U
#undef VIZKIT_I
#undef VIZKIT_F
#undef VIZKIT_A
#undef VIZKIT_S
#undef VIZKIT_STRUCT
