"""The checks behind `./dev lint` and `./dev format`."""
