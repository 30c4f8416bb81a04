"""The tiling explorer: controls on the left, and the plan that they lead to on the right."""
