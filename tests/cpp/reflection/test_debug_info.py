"""The layouts that are read from DWARF, against the bytes that the compiler itself gives the same values."""

import ctypes
import shutil
import subprocess

import pytest

from vizkit import InputError
from vizkit.cpp.reflection.debug_info import DebugInfo
from vizkit.cpp.tiling.filling import fill, merged

SOURCE = """
#include <stdint.h>
namespace std { template <typename T, int N> struct array { T items[N]; }; }
namespace op { inline namespace v1 {
enum class Mode : uint8_t { A, B = 200 };
enum Sign { MINUS = -1 };
typedef struct { int16_t len; float gain[2]; } Part;
struct Empty {};
struct Base { uint8_t n; double wide; };
template <typename T, int N> struct Row { T at[N]; };
struct __attribute__((packed)) Packed { char c; int64_t far; uint32_t low : 5, high : 30; };
struct alignas(32) Hard final : Empty, Base {
    static constexpr int NOT_A_FIELD = 1;
    int method() const { return n; }
    Mode mode; Sign sign; bool flag;
    int32_t small : 3; uint32_t : 2; uint32_t large : 20; bool on : 1;
    union { uint32_t word; uint8_t bytes[4]; };
    Part parts[2][2];
    using Pair = int16_t[3];
    Pair grid[2];
    Packed packed;
    Row<uint16_t, 2> row;
    std::array<int8_t, 2> held;
    alignas(16) volatile int64_t n;
};
using Alias = Hard;
struct Linked { Linked* next; int value; };
template <typename T, int count> void entry(const Part& part, T* data, Mode) {}
void entry(int) {}
} }
op::Alias hard;
op::Linked linked;
extern "C" void* filled() {
    op::entry<float, -3>({}, nullptr, {});
    hard.Base::n = 1, hard.wide = 2.5, hard.mode = op::Mode::B, hard.sign = op::MINUS, hard.flag = true;
    hard.small = -2, hard.large = 999999, hard.on = true, hard.word = 0x04030201;
    hard.parts[1][0].len = -7, hard.parts[1][1].gain[1] = 0.5f, hard.grid[0][0] = 5, hard.grid[1][0] = 6;
    hard.packed.c = 'a', hard.packed.far = -8, hard.packed.low = 31, hard.packed.high = 123456789;
    hard.row.at[1] = 9, hard.held.items[1] = -3, hard.n = 1LL << 40;
    return &hard;
}
extern "C" int size() { return sizeof hard; }
"""
VALUES = {
    **{"Base.n": 1, "wide": 2.5, "mode": 200, "sign": -1, "flag": True, "small": -2, "large": 999999, "on": True},
    **{"word": 0x04030201, "parts": [[{}, {}], [{"len": -7}, {"gain": [0, 0.5]}]], "grid": [[5], [6]]},
    **{"packed": {"c": 97, "far": -8, "low": 31, "high": 123456789}, "row.at": [0, 9], "held": [0, -3], "n": 2**40},
}


def built(folder, *command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    (folder / "hard.cpp").write_text(SOURCE)
    subprocess.run([*command, "-std=c++17", "-shared", "-fPIC", "hard.cpp", "-o", "hard.so"], cwd=folder, check=True)
    return folder / "hard.so"


@pytest.fixture(scope="module", params=["g++ -gdwarf-4", "g++ -gdwarf-5", "clang++ -gdwarf-4 -fstandalone-debug"])
def library(request, tmp_path_factory):
    return built(tmp_path_factory.mktemp("hard"), *request.param.split())


@pytest.fixture(scope="module")
def hard(library):
    return DebugInfo(library).structs()["op::v1::Alias"]


def filled(struct, values):
    return fill("tiling", merged([values], struct.field_names), struct)


def test_a_struct_is_filled_as_the_compiler_fills_it(library, hard):
    functions = ctypes.CDLL(str(library))
    functions.filled.restype = ctypes.c_void_p
    data = ctypes.string_at(functions.filled(), functions.size())
    ours = filled(hard, VALUES)
    assert ours.data == data
    read = hard.read(data)
    assert (read["small"], read["packed.high"], read["parts[1][0].len"]) == (-2, 123456789, -7)
    assert (read["bytes"], read["grid"]) == ([1, 2, 3, 4], [[5, 0, 0], [6, 0, 0]])
    assert filled(hard, read).data == data
    assert "parts[0][0].len" in ours.notes[0]
    assert "bytes" not in ours.notes[0]


@pytest.mark.parametrize(
    ("values", "complaint"),
    [({"word": 1, "bytes": [2]}, "word shares its bytes with bytes"), ({"grid": [[1]] * 3}, "holds 2 rows")],
)
def test_values_that_cannot_all_be_held_are_refused(hard, values, complaint):
    with pytest.raises(InputError, match=complaint):
        filled(hard, values)


def test_functions_and_structs_are_found_by_name(library):
    info = DebugInfo(library)
    plain, instance = sorted(info.functions("entry"), key=lambda function: len(function.parameters))
    assert (plain.name, instance.template_arguments["count"]) == ("op::v1::entry", -3)
    assert instance.template_arguments["T"].name == "float32"
    described = [(each.name, each.type.name, each.type.is_pointer) for each in instance.parameters]
    assert described == [("part", "op::v1::Part", False), ("data", "float32", True), ("", "uint8", False)]
    assert not info.structs()["op::v1::Linked"].only_numbers
    assert info.structs(lambda file: not file.endswith("hard.cpp")) == {}


def test_a_library_that_cannot_be_read_says_why(tmp_path):
    with pytest.raises(InputError, match="no debug information"):
        DebugInfo(built(tmp_path, "g++", "-s"))
    (tmp_path / "mach_o.so").write_bytes(b"\xcf\xfa\xed\xfe" + bytes(64))
    with pytest.raises(InputError, match=r"not ELF.*Linux"):
        DebugInfo(tmp_path / "mach_o.so")
