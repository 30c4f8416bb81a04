// opbase's tiling_base_util.h.
#pragma once

namespace vizkit::host {

inline bool has_vector_registers(fe::PlatFormInfos* chip) {
    const NpuArch architecture = platform_ascendc::PlatformAscendC(chip).GetCurNpuArch();
    return architecture == NpuArch::DAV_3510 || architecture == NpuArch::DAV_5102;
}

}  // namespace vizkit::host

namespace Ops::Base {

inline bool IsRegbaseSocVersion(const gert::TilingContext* context) {
    return vizkit::host::has_vector_registers(context->GetPlatformInfo());
}
inline bool IsRegbaseSocVersion(const gert::TilingParseContext* context) {
    return vizkit::host::has_vector_registers(context->GetPlatformInfo());
}

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
    static const gert::Shape one_element({1});
    return shape.IsScalar() ? one_element : shape;
}

}  // namespace Ops::Base
