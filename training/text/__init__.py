"""Labelled training text: public records, and pieces generated from the grammars in `training/data`."""
