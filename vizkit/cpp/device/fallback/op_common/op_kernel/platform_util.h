// The same header, by its longer name.
#include "../../op_kernel/platform_util.h"
