"""Settings of the LLM upstream and of reserved positions."""

from runtime.config.base import Settings


class LlmSettings(Settings):
    """LLM and exact values"""

    use_hippocampus_prefix: bool = False
    """Reserve snippets of the top episodes, so that exact values reach the reply."""

    knowledge_store_supplies_prefix_targets: bool = False
    """Let recalled facts steer where those snippets are cut."""
