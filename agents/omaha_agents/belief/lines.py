"""A hand's betting as orders."""

Orders = tuple[int, ...]
