"""`Journal`: wires the store's parts together, and offers their methods under one name."""

from collections.abc import Collection

from runtime.config import RuntimeConfig
from runtime.models import Models
from runtime.store.amending import Amender
from runtime.store.browsing import Browser
from runtime.store.documents import Documents
from runtime.store.facts import Facts
from runtime.store.forgetting import Eraser
from runtime.store.importing import Importer
from runtime.store.recipes import as_stored
from runtime.store.replies import LlmReplies
from runtime.store.retention import start_retention
from runtime.store.sessions import Sessions
from runtime.store.settings import LiveSettings
from runtime.store.turns import TurnRecorder
from runtime.store.writer import Writer
from vault.locks import Queues
from vault.log import Log
from vault.spaces import Spaces


class Journal:
    """Every method blocks, and may be called from many threads."""

    def __init__(
        self, config: RuntimeConfig, log: Log, models: Models, *, pinned: Collection[str] = ()
    ) -> None:
        """`pinned` names the settings that no live flip may change."""
        self.base_config, self.log, self.pinned = config, log, frozenset(pinned)
        self.models = models = as_stored(models, log, config)
        embedder, queues = models.embedder, Queues()
        budget = config.memory_budget_mb * 2**20
        self.loaded = loaded = Spaces(log, embedder.identity, embedder.dimension, budget)
        self._settings = settings = LiveSettings(config, log, models, self.pinned)
        self.flip = settings.flip

        turns = TurnRecorder(log, loaded, queues, settings, models)
        self.earlier_reply, self.open_turn = turns.earlier_reply, turns.open_turn
        self.open_inputs, self.open_view = turns.open_inputs, turns.open_view

        writer = Writer(log, loaded, queues, settings, models)
        self.remember = writer.remember
        self.import_file = Importer(log, writer, settings, embedder).import_file
        replies = LlmReplies(log, writer, settings, embedder)
        self.record_reply, self.recorded_reply = replies.record_reply, replies.recorded_reply
        facts = Facts(log, writer, settings, embedder)
        self.put_fact, self.fact, self.facts = facts.put_fact, facts.fact, facts.facts
        amender = Amender(log, loaded, queues, settings, models)
        self.update, self.replace = amender.update, amender.replace_by_ref

        browser = Browser(log, loaded, config.zone, models)
        self.spaces, self.memories, self.memory = browser.spaces, browser.memories, browser.memory
        self.history, self.links = browser.history, browser.links
        self.turns, self.trace = browser.turns, browser.trace
        self.sessions, self.documents = Sessions(log).sessions, Documents(log).documents

        eraser = Eraser(log, loaded)
        self.forget, self.forget_space = eraser.forget, eraser.forget_space
        self.forget_session, self.forget_document = eraser.forget_session, eraser.forget_document
        self.delete_fact, self.preview_forget = eraser.delete_fact, eraser.preview_forget

        log.vectors.claim(embedder.identity)
        eraser.finish_interrupted()
        start_retention(log, config)

    @property
    def config(self) -> RuntimeConfig:
        """The settings in force, live flips included."""
        return self._settings.current()

    def close(self) -> None:
        self.log.close()
