"""Thin wrappers over the public functions. Each module registers its commands in `group`."""
