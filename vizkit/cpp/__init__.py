"""The kernel language in C++: the system's compiler builds a kernel against a header that forwards to the simulator."""
