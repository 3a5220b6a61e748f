"""Generators that turn the tables in spec/ into C and C++ at build time."""
