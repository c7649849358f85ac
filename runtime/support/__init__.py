"""Support: whether recalled text is about the person and the thing asked, and holds an answer."""
