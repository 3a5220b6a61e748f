"""`./dev bench`: starts brokers, runs the drivers against them and reports."""
