"""Builds the files of the built-in model. See models/README.md for the commands."""
