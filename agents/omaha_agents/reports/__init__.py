"""Results as a person sees them: their wording, tables, charts, pages and CSV. Nothing here computes a result."""
