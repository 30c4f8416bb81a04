// What each repository's tiling_util.h offers, which is opbase's helpers under another name.
#pragma once

#include "../log_text.h"
#include "../tiling_helpers.h"

namespace Ops::NN::OpTiling {
using Base::EnsureNotScalar;
using Base::IsRegbaseSocVersion;
}  // namespace Ops::NN::OpTiling

namespace Ops::Transformer::OpTiling {
using Base::EnsureNotScalar;
using Base::IsRegbaseSocVersion;
}  // namespace Ops::Transformer::OpTiling
