"""Hand histories. Each format turns its text into a `HandRecord`, which one referee replays on the engine.

`reading.py` and `writing.py` choose the format. `omaha_env.phh` is the public face.
"""
