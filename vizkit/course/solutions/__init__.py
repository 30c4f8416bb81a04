"""A file for each exercise, which a reader can paste over the starter as it stands."""
