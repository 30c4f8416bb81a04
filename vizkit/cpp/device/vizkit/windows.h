// The addresses that stand for GM and UB, where nothing is mapped. vizkit/cpp/running/windows.py has the same numbers.
#pragma once

namespace vizkit {

constexpr uint64_t WINDOWS_START = 1ULL << 35, WINDOWS_END = 0x500000000000, UB_WINDOW = 1ULL << 36;
constexpr uint64_t gm_window(uint64_t row) { return (row + 2) << 38; }

// An array that is declared __gm__. Those of a kernel become the first tensors of its launch.
struct Table {
    const char *name, *dtype;
    const void* bytes;
    uint64_t nbytes;
};
uint64_t add_table(Table table);  // in runner.h; it returns the table's row

// vizkit/cpp/source/gm_tables.py makes the table's name a reference to what this returns.
template <typename Array>
Array& table_in_gm(const char* name, Array& values) {
    const Table table{name, dtype_name<std::remove_all_extents_t<Array>>(), (const void*)&values, sizeof values};
    return *reinterpret_cast<Array*>(gm_window(add_table(table)));
}

// What GetPhyAddr adds to an address in UB. Only a kernel that follows the pointer needs more than the device's number.
template <typename T>
uint64_t ub_window(int64_t row) {
#ifdef VIZKIT_RAW_POINTERS
    call(Site::of_caller(), "take_address", row, dtype_name<T>() ? dtype_name<T>() : "");
    return UB_WINDOW;
#else
    return 0;
#endif
}

}  // namespace vizkit
