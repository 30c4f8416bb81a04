"""What people type and save: shapes, tensor files, tiling text, sample data and limits."""
