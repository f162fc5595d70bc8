"""The compiled parts of a walk: `sampling` makes its `nodes`, and `learning` takes their gradient."""
