"""The command line: options, output and keyboard input."""
