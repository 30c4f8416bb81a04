"""Finding a kernel's files, and running the compiler on them."""
