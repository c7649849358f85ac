"""The reply's text: from cited words alone, or from an LLM."""
