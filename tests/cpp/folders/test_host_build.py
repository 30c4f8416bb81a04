"""Building a folder's host: edits, files that are added on need, and errors. Each tiler reports through its key."""

import os
import pickle

import pytest

import vizkit
from tests.cpp.folders.test_layout import write
from vizkit import InputError
from vizkit.cpp.folders.operator_folder import OperatorFolder
from vizkit.cpp.folders.requests import HostTensor, TileRequest

DEFINITION = """#include "register/op_def_registry.h"
struct TYPE : ops::OpDef {
    explicit TYPE(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        AICore().AddConfig("ascend910b");
    }
};
namespace ops { OP_ADD(TYPE); }
"""

BY_CLASSES = """#include "op_host/tiling_templates_registry.h"
using namespace Ops::NN::Optiling;
template <int most>
struct UpTo : TilingBaseClass {
    using TilingBaseClass::TilingBaseClass;
    bool IsCapable() override { return context_->GetInputShape(0)->GetStorageShape().GetDim(0) <= most; }
    uint64_t GetTilingKey() const override { return most; }
#define STEP(name) ge::graphStatus name() override { return ge::GRAPH_SUCCESS; }
    STEP(GetShapeAttrsInfo) STEP(GetPlatformInfo) STEP(DoOpTiling)
    STEP(DoLibApiTiling) STEP(GetWorkspaceSize) STEP(PostTiling)
};
REGISTER_OPS_TILING_TEMPLATE(RowSum, UpTo<KEY>, 20);
REGISTER_TILING_TEMPLATE("RowSum", UpTo<2>, 10);
IMPL_OP_OPTILING(RowSum).Tiling([](gert::TilingContext* c) { return TilingRegistry::GetInstance().DoTilingImpl(c); });
"""


def tiler(key, before=""):
    return f"""{before}
static ge::graphStatus Tile(gert::TilingContext* context) {{
    const int64_t rows = context->GetInputShape(0)->GetStorageShape().GetDim(0);
    context->SetTilingKey({key});
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}}
IMPL_OP_OPTILING(RowSum).Tiling(Tile);
"""


def key_of(folder, rows=1):
    request = TileRequest(
        folder.type(), vizkit.Chip(cores=2, ub_bytes=4096), ((HostTensor((rows,), "float32"),),), (), ()
    )
    return folder.host().tile(request).key


def test_no_edit_is_missed(tmp_path):
    files = {
        "common/inc/key.h": "#define KEY 1",
        "norm/行 sum/op_host/all.cpp": DEFINITION.replace("TYPE", "RowSum")
        + tiler("KEY + MORE", '#include "key.h"\n#define NAMED "more.h"\n#include NAMED'),
        "norm/行 sum/op_host/more.h": "#define MORE 10",
    }
    host = write(tmp_path, files) / "norm/行 sum/op_host"
    folder = OperatorFolder(host)
    assert key_of(folder) == 11
    assert folder.host() is folder.host()
    assert pickle.loads(pickle.dumps(folder)).host().program == folder.host().program

    before = (host / "more.h").stat()
    (host / "more.h").write_text("#define MORE 20")
    os.utime(host / "more.h", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert key_of(folder) == 21

    (host / "key.h").write_bytes("// 键\n#define KEY 2".encode("utf-16"))  # it hides the repository's
    assert key_of(folder) == 22

    (host / "new.cpp").write_text("\nint broken = undeclared;")
    with pytest.raises(InputError, match=r"^new\.cpp:2: .*undeclared.*\n    int broken"):
        folder.host()
    (host / "new.cpp").write_text('#include "util/mine.h"')
    with pytest.raises(InputError, match=r"^new\.cpp:1: (?s:.*)Add the folder of util/mine\.h"):
        folder.host()
    (host / "new.cpp").write_text(tiler(3))
    with pytest.raises(InputError, match=r"Both all\.cpp and new\.cpp register a tiler for RowSum"):
        folder.host()
    (host / "new.cpp").unlink()
    assert key_of(folder) == 22


def test_what_is_missing_is_sought_and_then_trapped(tmp_path):
    declared = "int Flat(); int Nowhere(int); extern const int limit;"
    files = {
        "row_sum/CMakeLists.txt": "add_modules_sources(DEPENDENCIES shared)",
        "row_sum/op_host/row_sum_def.cpp": DEFINITION.replace("TYPE", "RowSum"),
        "row_sum/op_host/flat_arch35.cpp": "int Flat() { return 7; }",
        "row_sum/op_host/arch35/nested.cpp": "int Nowhere(int) { return 8; }",
        "shared/op_host/tiler.cpp": tiler("rows == 1 ? Flat() : rows == 2 ? Nowhere(0) : limit", declared),
        "shared/op_host/unrelated.cpp": "not C++",
    }
    folder = OperatorFolder(write(tmp_path, files) / "row_sum")
    assert (key_of(folder), folder.notes()) == (7, ())
    with pytest.raises(InputError, match=r"Nowhere\(int\)"):
        key_of(folder, rows=2)
    with pytest.raises(InputError, match=r"tiler\.cpp:4"):  # a variable has no value to guess
        key_of(folder, rows=3)

    write(tmp_path, {"shared/op_host/tiler.cpp": tiler("1 +")})
    with pytest.raises(InputError, match=r"^tiler\.cpp:4: "):
        folder.host()


def test_one_of_several_operators_is_chosen_and_needs_no_repository(tmp_path):
    files = {
        "op_host/sum/sum.cpp": DEFINITION.replace("TYPE", "RowSum") + BY_CLASSES + "// OP_ADD(Retired);",
        "op_host/max/max.cpp": DEFINITION.replace("TYPE", "RowMax"),
        "op_host/max/max_tiling.cpp": "not C++",
    }
    write(tmp_path, files)
    with pytest.raises(InputError, match=r"several operators: RowMax, RowSum\. Choose one"):
        OperatorFolder(tmp_path).host()
    with pytest.raises(InputError, match=r"no operator RowSun\. Did you mean RowSum"):
        OperatorFolder(tmp_path, "RowSun").host()
    folder = OperatorFolder(tmp_path, "row_sum", defines={"KEY": 5})
    assert [key_of(folder, rows) for rows in (1, 2, 3, 5)] == [2, 2, 5, 5]
    with pytest.raises(InputError, match="None of the operator's tiling classes"):
        key_of(folder, 6)
