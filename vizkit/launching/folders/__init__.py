"""An operator folder as an Operator: its own definition, C++ tiler and kernel."""
