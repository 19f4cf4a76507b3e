"""What produces a Graph, and the mistakes that people make in working one out."""
