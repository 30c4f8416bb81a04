"""Commands for those who work on vizkit. They are not installed with it."""
