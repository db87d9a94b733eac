"""Recurrent cells, attention, and the sizes of transformers."""
