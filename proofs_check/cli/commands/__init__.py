"""One module to a command. Each registers itself with `@command`."""
