// What host code can ask about the chip. The figures come with each request, from vizkit/cpp/folders/platforms.py.
#pragma once

enum class NpuArch : uint32_t {
    DAV_1001 = 1001, DAV_1002 = 1002, DAV_1003 = 1003, DAV_1004 = 1004, DAV_1999 = 1999, DAV_2002 = 2002,
    DAV_2003 = 2003, DAV_2004 = 2004, DAV_2006 = 2006, DAV_2102 = 2102, DAV_2103 = 2103, DAV_2104 = 2104,
    DAV_2201 = 2201, DAV_3002 = 3002, DAV_3003 = 3003, DAV_3004 = 3004, DAV_3102 = 3102, DAV_3103 = 3103,
    DAV_3113 = 3113, DAV_3502 = 3502, DAV_3505 = 3505, DAV_3510 = 3510, DAV_3801 = 3801, DAV_5101 = 5101,
    DAV_5102 = 5102, DAV_5161 = 5161, DAV_9201 = 9201, DAV_9202 = 9202, DAV_9301 = 9301, DAV_RESV = 0xFFFF
};

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
public:
    bool Init() { return true; }
    uint32_t GetCoreNum() const;
    uint32_t GetCoreNumByType(const std::string& core_type) const;
    void SetCoreNum(uint32_t count) { chosen_cores_ = count; }
    void SetCoreNumByCoreType(const std::string& core_type);
    void GetLocalMemSize(LocalMemType memory, uint64_t& size) const;
    void GetLocalMemBw(LocalMemType memory, uint64_t& rate) const;
    bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
    bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
        return GetPlatformRes(section, key, value);
    }

private:
    int64_t chosen_cores_ = -1;
};

struct OptionalInfo {};
struct OptionalInfos {};

struct PlatformInfo {
    struct { std::string short_soc_version; } str_info;
    struct { uint32_t ai_core_cnt, vector_core_cnt; uint64_t memory_size, l2_size; } soc_info;
    struct { uint64_t l0_a_size, l0_b_size, l0_c_size, l1_size, ub_size, ubblock_size; } ai_core_spec;
};

class PlatformInfoManager {
public:
    static PlatformInfoManager& Instance();
    static PlatformInfoManager& GeInstance() { return Instance(); }
    uint32_t InitializePlatformInfo() { return 0; }
    uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo&);
    uint32_t GetPlatformInfoWithOutSocVersion(PlatFormInfos& info, OptionalInfos&) { return info = {}, 0; }
};

}  // namespace fe

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
enum class SocVersion {
    ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55, ASCEND910_95 = ASCEND950, AS31XM1,
    ASCEND031, ASCEND035, ASCEND310, ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A, BS9SX2A, HI3796CV300CS,
    HI3796CV300ES, MC61AM21A, MC62, MC62CM12A = MC62, SD3403, KIRINX90, KIRIN9030, MC32DM11A, ASCEND350,
    RESERVED_VERSION = 99999
};

class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos* platform) : platform_(platform) {}
    uint32_t GetCoreNum() const;
    uint32_t GetCoreNumAic() const;
    uint32_t GetCoreNumAiv() const;
    uint32_t GetCoreNumVector() const;
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
    uint32_t GetLibApiWorkSpaceSize() const;
    uint32_t GetResCubeGroupWorkSpaceSize() const;
    uint32_t GetResGroupBarrierWorkSpaceSize() const;
    void GetCoreMemSize(const CoreMemType& memory, uint64_t& size) const;
    void GetCoreMemBw(const CoreMemType& memory, uint64_t& rate) const;
    void ReserveLocalMemory(ReservedSize size);
    SocVersion GetSocVersion() const;
    NpuArch GetCurNpuArch() const;
    uint32_t GetVecRegLen() const;

private:
    fe::PlatFormInfos* platform_;
    uint32_t reserved_ub_bytes_ = 0;
};

class PlatformAscendCManager {
public:
    static PlatformAscendC* GetInstance(const char* soc_version = nullptr);
};

}  // namespace platform_ascendc
