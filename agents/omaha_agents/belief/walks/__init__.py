"""Random samples of the whole betting, range against range. Solving and exploiting both learn from them.

The `walker` samples a batch of them on its `deals`, and gives the gradient of what one seat wins there.
"""
