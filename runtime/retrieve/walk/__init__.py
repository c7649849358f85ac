"""The walk: recall, take evidence, turn the field toward it, recall again."""
