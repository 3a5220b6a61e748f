"""Makes manual pages and shell completion from what the programs' `--help` prints."""
