"""What the sites' formats share: they tell who posted and who was paid, and leave the rules to be worked out."""
