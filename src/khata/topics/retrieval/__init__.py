"""Finding documents, and judging what was found."""
