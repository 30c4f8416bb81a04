"""What stands in for each of the toolkit's headers that an operator's host code includes.

`host/host.h` is in every host file already, so most of them are empty. Those below bring in a header of
`host/library/`, which must not come unasked: an operator's own CeilDiv would clash with opbase's, or lose to it.
"""

import re

# opbase's headers, which projects include with or without their folders `op_common/` and `op_host/`.
_OPBASE = {
    "log/log.h": "log_text.h",
    "log/error_code.h": "error_codes.h",
    "util/math_util.h": "math_helpers.h",
    "util/shape_util.h": "shape_helpers.h",
    "util/platform_util.h": "platform_helpers.h",
    "util/const_util.h": "constant_inputs.h",
    "util/fp16.h": "fp16.h",
    "util/bfloat16.h": "bfloat16.h",
    "tiling_base_class.h": "tiling_base.h",
    "tiling_base_util.h": "tiling_helpers.h",
    "infershape_elewise_util.h": "infer_elementwise.h",
    "infershape_broadcast_util.h": "infer_broadcast.h",
    "infershape_reduce_util.h": "infer_reduce.h",
}

# The first pattern that matches the whole name decides.
_OTHERS = {
    r"(op_common/)?atvoss/.*/(elewise|broadcast|reduce)_tiling(_base)?\.h": "atvoss/tilers.h",
    r"(op_common/)?atvoss/(util/.*|reduce/reduce_operator\.h)": "atvoss/graphs.h",
    r"(op_common/)?atvoss/.*": "atvoss/structs.h",
    r"kernel_tiling/kernel_tiling\.h": "high_level/plain_structs.h",
    r"(.*/)?tiling_api\.h": "high_level/calls.h",
    r"(tiling|lib|adv_api|ascendc)/(?!platform/)\w+/.*_tiling(_intf|_base|data)?\.h": "high_level/calls.h",
    r"(external/)?graph/tensor\.h|ge(_common)?/ge_api_types\.h": "graph_tensors.h",
    r"(external/)?(graph/operator\w*|(asc/)?register/(op_def\w*|op_config_registry|register))\.h": "graph_operators.h",
    r"((base|toolchain)/)?(slog|alog_pub|dlog_pub|log_types)\.h": "slog.h",
    r"nlohmann/json(_fwd)?\.hpp": "json.h",
    r"hccl/hccl(_types)?\.h": "collectives.h",
}

_EMPTY = re.compile(
    r"(external/)?(register|asc|graph|ge|ge_common|exe_graph|runtime|platform|base|acl|ascendc|error_manager)/.*"
    r"|(tiling|utils/tiling)/(platform/.*|template_argument\.h)|utils/extern_math_util\.h"
    r"|(.*/)?(kernel_operator|opbase_export|securec|securectype|err_msg|error_manager|platform_ascendc)\.h"
)


def host_stand_in(name: str) -> str | None:
    """The text that stands in for `#include "name"` in host code, or None if the toolkit has no such header."""
    header = _OPBASE.get(name.removeprefix("op_common/").removeprefix("op_host/"))
    header = header or next((ours for pattern, ours in _OTHERS.items() if re.fullmatch(pattern, name)), None)
    if header:
        return f'#include "library/{header}"\n'
    return "" if _EMPTY.fullmatch(name) else None
