"""Running one job over a grid of shapes, dtypes, chips and tilings."""
