"""The formats in which poker sites save hands."""
