"""Convolutions and boxes."""
