"""The compiled half of `omaha_env.ranges`: sets of hands, dealing from several at once, and counting showdowns."""
