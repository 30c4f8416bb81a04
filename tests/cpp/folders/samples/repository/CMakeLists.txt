project(sample_operators)
add_subdirectory(math/add_bias)
add_subdirectory(lists/list_utils)
add_subdirectory(lists/scale_list)
