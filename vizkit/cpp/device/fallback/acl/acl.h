// The part of the host's runtime that a small program names.
#pragma once

#include "kernel_operator.h"
#include "vizkit/acl_runtime.h"

using aclFloat16 = uint16_t;
inline float aclFloat16ToFloat(aclFloat16 bits) { return __builtin_bit_cast(half, bits); }
