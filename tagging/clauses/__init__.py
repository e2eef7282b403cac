"""The level of clauses: one terminal for each constituent of a finite clause."""
