"""Reserved positions: text that must reach the reply byte for byte."""
