"""One module per public function: validate, load, call the analysis, build the result."""
