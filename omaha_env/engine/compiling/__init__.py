"""What compiled code stands on, none of it poker: the decorators, the compiler, the cache, threads and vectors."""
