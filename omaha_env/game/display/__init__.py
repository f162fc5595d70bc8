"""What a person sees of a hand, in words and pictures. It only reads a `HandState`, so `Hand` can show itself."""
