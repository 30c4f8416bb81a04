// PlatformAscendC for a file's own main. It gives the answers that a folder's tiler gets.
#pragma once

#include <iterator>
#include <string>

#include "../../host/core/platform.h"

namespace vizkit::host {
inline std::string platform_text(const std::string& key) { return program::platform_entry(key.c_str()); }
}  // namespace vizkit::host

#include "../../host/runtime/core/platform_calls.h"
