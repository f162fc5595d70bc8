"""Cutting a match into chunks, and getting them played: pools, checkpoints, and tracing a failed hand."""
