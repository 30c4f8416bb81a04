"""The settings of pyasc's launcher."""
