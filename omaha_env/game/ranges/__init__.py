"""Only the path under which release 0.2 pickled a `Range`."""
