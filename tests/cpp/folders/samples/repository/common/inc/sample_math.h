#pragma once

#include <cstdint>

inline int64_t DivideUp(int64_t count, int64_t size) { return (count + size - 1) / size; }
