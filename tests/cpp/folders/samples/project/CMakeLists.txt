project(opp)
add_subdirectory(op_host)
add_subdirectory(op_kernel)
