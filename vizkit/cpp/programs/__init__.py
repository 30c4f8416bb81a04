"""A C++ file's own host program: building it against a stand-in for the runtime, and serving its calls."""
