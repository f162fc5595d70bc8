"""What compiled code stands on, none of it poker: the decorators, the disk cache, threads and vector instructions."""
