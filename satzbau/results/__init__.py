"""Result classes with their tables, plots and text."""
