"""Finding the first wrong number in a learner's work, and naming the mistake."""
