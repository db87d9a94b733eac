"""Tokenising, scoring and decoding text."""
