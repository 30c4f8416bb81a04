"""Speed and memory figures. Run them with `make bench`; each module in `figures` measures one."""
