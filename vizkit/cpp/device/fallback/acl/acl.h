// The part of the host's runtime that a sample's printing helpers name. They are compiled with the kernel, never run.
#pragma once

#include "kernel_operator.h"

using aclFloat16 = uint16_t;
inline float aclFloat16ToFloat(aclFloat16 bits) { return __builtin_bit_cast(half, bits); }
