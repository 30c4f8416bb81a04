// A tiler's platform comes with its request.
#include "state.h"

namespace vizkit::host {
namespace {

const std::string& platform_text(const std::string& key) {
    auto found = request().platform.find(key);
    if (found == request().platform.end()) unmodelled(("the platform's entry " + key).c_str());
    return found->second;
}

}  // namespace
}  // namespace vizkit::host

#include "platform_calls.h"
