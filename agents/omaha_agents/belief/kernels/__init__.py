"""The compiled parts. Cards are bit sets."""
