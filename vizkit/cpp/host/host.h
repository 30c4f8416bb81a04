// A stand-in for the host side of the vendor's toolkit. It is included ahead of each of an operator's host files.
#pragma once

// Host code counts on the toolkit's headers to bring these.
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cerrno>
#include <cinttypes>
#include <climits>
#include <cstdarg>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace AscendC {}

using std::map;
using std::string;
using std::vector;

#include "core/reporting.h"
#include "core/ge_types.h"
#include "core/shapes.h"
#include "core/tensors.h"
#include "core/attributes.h"
#include "core/platform.h"
#include "core/contexts.h"
#include "core/registration.h"
#include "core/definition.h"
#include "core/tiling_structs.h"
#include "core/template_keys.h"
#include "library/library.h"
