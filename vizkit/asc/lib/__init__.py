"""The host libraries that a pyasc script imports."""
