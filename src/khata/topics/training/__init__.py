"""Normalisation, optimisers, schedules and regularisers."""
