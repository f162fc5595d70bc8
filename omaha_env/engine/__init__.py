"""The rules of Omaha as compiled functions over fixed-size records. Internal: nothing here checks its input.

Three habits recur:

- `table.button + 0` widens a narrow field to int64, so that the function it goes to is compiled for one type only.
- Python passes a record as an array of one, under a plural name: `menus[0]` is the menu.
- A truth value is multiplied in or shifted, as in `(stack > 0) << seat`, where a branch could not be foreseen.
"""
