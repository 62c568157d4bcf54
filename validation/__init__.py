"""Runs of the real program, held against theory and published data. See scripts/validate."""
