"""From a field to what bears on it: the briefing, and the units of text that it is made of."""
