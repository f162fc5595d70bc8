"""The compiled parts of a walk. `walks` has its nodes, `sampling` makes them, and `learning` takes their gradient."""
