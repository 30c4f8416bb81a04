// The types that the device's compiler has built in.
#pragma once

enum class pad_t { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5, PAD_MODE6, PAD_MODE7, PAD_MODE8 };
enum QuantMode_t {
    NoQuant, F322F16, VQF322HIF8_PRE, QF322HIF8_PRE, VQF322HIF8_PRE_HYBRID, QF322HIF8_PRE_HYBRID, VREQ8 = 8, REQ8,
    VDEQF16, DEQF16, VQF322FP8_PRE, QF322FP8_PRE, VQF322F32_PRE, QF322F32_PRE, F322BF16, VQF162B8_PRE, QF162B8_PRE,
    VQF162S4_PRE, QF162S4_PRE, VREQ4, REQ4, VQF322B8_PRE, QF322B8_PRE, VQF322S4_PRE, QF322S4_PRE, VDEQS16, DEQS16,
    VQF162S16_PRE, QF162S16_PRE, VQF322F16_PRE, QF322F16_PRE, VQF322BF16_PRE, QF322BF16_PRE, VQS322BF16_PRE,
    QS322BF16_PRE
};
enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };
enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
enum class addr_cal_mode_t { inc, dec };
enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

// The 950's narrow floats can be named and sized. Any call on a tensor of them is refused.
struct hifloat8_t { uint8_t bits; };
struct float8_e5m2_t { uint8_t bits; };
struct float8_e4m3_t { uint8_t bits; };
struct float8_e8m0_t { uint8_t bits; };
struct float4_e2m1x2_t { uint8_t bits; };
struct float4_e1m2x2_t { uint8_t bits; };
struct int4x2_t { uint8_t bits; };
using fp8_e5m2_t = float8_e5m2_t;
using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e8m0_t = float8_e8m0_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;

// The 950's registers, as its C API names them.
struct vector_address {};
struct vector_align {};
using vector_load_unalign = vector_align;
using vector_store_unalign = vector_align;
struct vector_bool {};
struct vector_float {};
struct vector_half {};
struct vector_bfloat16_t {};
struct vector_int8_t {};
struct vector_uint8_t {};
struct vector_int16_t {};
struct vector_uint16_t {};
struct vector_int32_t {};
struct vector_uint32_t {};
struct vector_int64_t {};
struct vector_uint64_t {};

// SIMT code can only be entered through a call that is refused, so nothing reads these.
struct dim3 {
    uint32_t x, y, z;
    constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
};
inline dim3 threadIdx;
inline dim3 blockIdx;
inline dim3 blockDim;
inline dim3 gridDim;
constexpr int32_t warpSize = 32;

// It is refused here, since kernels cast the number that it gives to a pointer.
inline uint64_t get_para_base(VIZKIT_SITE) { return vizkit::call(site, "refuse", "get_para_base").value; }

namespace AscendC {

using ::fp8_e8m0_t;
struct mx_fp8_e5m2_t { uint8_t bits; };
struct mx_fp8_e4m3_t { uint8_t bits; };
struct mx_fp8_e8m0_t { uint8_t bits; };
template <typename T>
struct Complex {
    using EleType = T;
    T real, imag;
    Complex(T real = 0, T imag = 0) : real(real), imag(imag) {}
    bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }
};

}  // namespace AscendC

using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
