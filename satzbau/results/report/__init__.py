"""The HTML report and its sections, built from finished results."""
