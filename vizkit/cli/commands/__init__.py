"""One module a subcommand. Its function's docstring is the help text."""
