"""A learner's whole program, a C++ main or a pyasc script, with each of its launches traced."""
