from pathlib import Path

KERNELS = Path(__file__).with_name("kernels")
TILING = {"totalLen": 1001, "flags": 0, "coreLen": 256, "tileLen": 96, "factors": [0.0, 2.0]}
