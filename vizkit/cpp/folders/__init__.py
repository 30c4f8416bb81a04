"""An operator's folder: finding its files, building its host, and asking the host for a tiling."""
