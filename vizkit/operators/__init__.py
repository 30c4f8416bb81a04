"""The operators that ship with vizkit, each in a folder of its own."""
