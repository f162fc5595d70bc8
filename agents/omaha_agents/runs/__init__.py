"""What `train` and `solve` share: settings, the run folder, and the loop of rounds and checkpoints."""
