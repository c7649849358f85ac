import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from runtime.models import network, sharing
from runtime.models.sharing import Cores
from tests.support import wait_until


@pytest.mark.parametrize(("short_call_by_another", "share"), [(False, 4), (True, 2)])
def test_long_calls_leave_half_of_the_cores_while_others_want_them(monkeypatch, short_call_by_another, share):
    monkeypatch.setattr(sharing, "_LINGER_SECONDS", 600)
    cores, inside, release = Cores(4), [], threading.Event()
    cores.note_short_call()
    caller = threading.get_ident() + short_call_by_another

    def step():
        with cores.one(caller, 0):
            inside.append(1)
            release.wait(60)

    with ThreadPoolExecutor(6) as threads:
        for _ in range(6):
            threads.submit(step)
        wait_until(lambda: len(inside) + len(cores._line) == 6 and len(inside) >= share)
        held = len(inside)
        release.set()
    assert (held, len(inside)) == (share, 6)


def test_only_a_long_model_call_waits_for_a_core(real_models, monkeypatch):
    cores, embed = Cores(1), real_models.embedder.embed_passages
    monkeypatch.setattr(network, "CORES", cores)
    texts = ["The tide turns at noon."] * 12
    with ThreadPoolExecutor(1) as other, cores.one(0, 0):
        monkeypatch.setattr(network, "LONG_SECONDS", 600)
        short = embed(texts)
        monkeypatch.setattr(network, "LONG_SECONDS", 0)
        long = other.submit(embed, texts)
        wait_until(lambda: cores._line)
        assert not long.done()
    assert long.result().tolist() == short.tolist()


def test_the_call_that_has_had_less_goes_first():
    cores, order = Cores(1), []

    def step(spent):
        with cores.one(0, spent):
            order.append(spent)

    with ThreadPoolExecutor(2) as threads, cores.one(0, 0):
        for count, spent in enumerate([600, 1], 1):
            threads.submit(step, spent)
            wait_until(lambda count=count: len(cores._line) == count)
    assert order == [1, 600]
