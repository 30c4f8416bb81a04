// The bodies of core/platform.h. Whoever includes this has defined vizkit::host::platform_text.
#pragma once

namespace vizkit::host {
namespace {

uint64_t platform_number(const std::string& key) { return strtoull(platform_text(key).c_str(), nullptr, 10); }
bool has_separate_vector_cores() { return platform_text("SoCInfo.core_type_list") == "CubeCore,VectorCore"; }

}  // namespace
}  // namespace vizkit::host

namespace fe {

using vizkit::host::platform_number;
using vizkit::host::platform_text;

// A vector kernel's blocks run on the vector cores, where the chip has them apart from its cube cores.
uint32_t PlatFormInfos::GetCoreNum() const {
    if (chosen_cores_ >= 0) return chosen_cores_;
    return GetCoreNumByType(vizkit::host::has_separate_vector_cores() ? "VectorCore" : "AiCore");
}

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
    return platform_number(type == "VectorCore" || type == "AIV" ? "SoCInfo.vector_core_cnt" : "SoCInfo.ai_core_cnt");
}

void PlatFormInfos::SetCoreNumByCoreType(const std::string& type) {
    chosen_cores_ = GetCoreNumByType(type == "MIX_AIV" || type == "MIX_VECTOR_CORE" ? "AIV" : type);
}

void PlatFormInfos::GetLocalMemSize(LocalMemType memory, uint64_t& size) const {
    static const char* const keys[] = {
        "AICoreSpec.l0_a_size", "AICoreSpec.l0_b_size", "AICoreSpec.l0_c_size", "AICoreSpec.l1_size",
        "SoCInfo.l2_size", "AICoreSpec.ub_size", "SoCInfo.memory_size"};
    size = size_t(memory) < std::size(keys) ? platform_number(keys[size_t(memory)]) : 0;
}

void PlatFormInfos::GetLocalMemBw(LocalMemType memory, uint64_t& rate) const {
    rate = 0;
    if (memory == LocalMemType::L2) rate = platform_number("AICoreMemoryRates.l2_rate");
    if (memory == LocalMemType::HBM) rate = platform_number("AICoreMemoryRates.ddr_rate");
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const {
    const std::string& found = platform_text(section + "." + key);
    if (!found.empty()) value = found;
    return !found.empty();
}

PlatformInfoManager& PlatformInfoManager::Instance() {
    static PlatformInfoManager manager;
    return manager;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo&) {
    info.str_info.short_soc_version = platform_text("version.Short_SoC_version");
#define X(name) info.soc_info.name = platform_number("SoCInfo." #name);
    X(ai_core_cnt) X(vector_core_cnt) X(memory_size) X(l2_size)
#undef X
#define X(name) info.ai_core_spec.name = platform_number("AICoreSpec." #name);
    X(l0_a_size) X(l0_b_size) X(l0_c_size) X(l1_size) X(ub_size) X(ubblock_size)
#undef X
    return 0;
}

}  // namespace fe

namespace platform_ascendc {

using vizkit::host::platform_number;
using vizkit::host::platform_text;

uint32_t PlatformAscendC::GetCoreNum() const { return platform_->GetCoreNum(); }
uint32_t PlatformAscendC::GetCoreNumAic() const { return platform_number("SoCInfo.ai_core_cnt"); }
uint32_t PlatformAscendC::GetVecRegLen() const { return platform_number("AICoreSpec.vector_reg_width"); }
NpuArch PlatformAscendC::GetCurNpuArch() const { return NpuArch(platform_number("version.NpuArch")); }
uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const { return platform_number("library.workspace_size"); }
uint32_t PlatformAscendC::GetResGroupBarrierWorkSpaceSize() const { return GetResCubeGroupWorkSpaceSize(); }
void PlatformAscendC::ReserveLocalMemory(ReservedSize size) { reserved_ub_bytes_ = 8192 << int(size); }

uint32_t PlatformAscendC::GetCoreNumAiv() const {
    return vizkit::host::has_separate_vector_cores() ? platform_number("SoCInfo.vector_core_cnt") : GetCoreNumAic();
}

uint32_t PlatformAscendC::GetCoreNumVector() const {
    return GetSocVersion() == SocVersion::ASCEND310P ? platform_number("SoCInfo.vector_core_cnt") : 0;
}

uint32_t PlatformAscendC::GetResCubeGroupWorkSpaceSize() const {
    return GetSocVersion() == SocVersion::ASCEND910B ? 1 << 20 : UINT32_MAX;
}

// The vendor's library calls the A3 a 910B too.
SocVersion PlatformAscendC::GetSocVersion() const {
    const std::string& name = platform_text("version.Short_SoC_version");
    if (name == "Ascend310P") return SocVersion::ASCEND310P;
    return name == "Ascend950" ? SocVersion::ASCEND950 : SocVersion::ASCEND910B;
}

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    if (cube_cores == 0 || cube_cores > vector_cores) return slices;
    uint32_t per_block = vector_cores / cube_cores, blocks = (slices + per_block - 1) / per_block;
    return per_block == 2 && blocks > cube_cores ? 0 : blocks;
}

uint32_t PlatformAscendC::CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    return CalcTschNumBlocks(slices, cube_cores, vector_cores);
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memory, uint64_t& size) const {
    platform_->GetLocalMemSize(fe::LocalMemType(memory), size);
    if (memory == CoreMemType::UB) size = platform_number("library.ub_size") - reserved_ub_bytes_;
    if (memory == CoreMemType::L1 && GetSocVersion() == SocVersion::ASCEND910B) size -= 256;
    if (memory == CoreMemType::FB) size = platform_number("AICoreSpec.fb0_size");
    if (memory == CoreMemType::BT) size = platform_number("AICoreSpec.bt_size");
}

void PlatformAscendC::GetCoreMemBw(const CoreMemType& memory, uint64_t& rate) const {
    platform_->GetLocalMemBw(fe::LocalMemType(memory), rate);
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char*) {
    static fe::PlatFormInfos infos;
    static PlatformAscendC platform(&infos);
    return &platform;
}

}  // namespace platform_ascendc
