"""The reader, and the operations on the spans that it marks."""
