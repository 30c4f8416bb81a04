aux_source_directory(${CMAKE_CURRENT_SOURCE_DIR} ops_srcs)
npu_op_library(cust_optiling TILING ${ops_srcs})
