"""The terminal table behind `omaha play`. Importing its modules loads the engine."""
