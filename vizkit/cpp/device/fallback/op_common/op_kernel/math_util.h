// The same header, by its longer name.
#include "../../op_kernel/math_util.h"
