"""Finding what bears on a question: keywords and vectors, fused."""
