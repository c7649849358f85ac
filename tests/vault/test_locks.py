import threading
import time
from concurrent.futures import ThreadPoolExecutor

from vault.locks import Queues, ReadWriteLock


def test_readers_hold_the_lock_together():
    lock, together = ReadWriteLock(), threading.Barrier(3, timeout=10)

    def read(_):
        with lock.reading():
            return together.wait()

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(read, range(3))) == [0, 1, 2]


def test_a_writer_is_never_beside_anyone():
    lock, inside, seen = ReadWriteLock(), [], set()

    def enter(number):
        role = "writer" if number % 3 == 0 else "reader"
        with lock.writing() if role == "writer" else lock.reading():
            inside.append(role)
            time.sleep(0.001)
            seen.add(tuple(inside))
            inside.remove(role)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(enter, range(90)))
    assert {company for company in seen if "writer" in company} == {("writer",)}


def test_a_queue_serves_in_order_of_arrival_and_then_forgets_its_key():
    queues, served = Queues(), []

    def wait(number):
        with queues.turn("key"):
            served.append(number)

    with ThreadPoolExecutor(5) as pool, queues.turn("key"):
        for number in range(5):
            last = queues._last["key"]
            pool.submit(wait, number)
            while queues._last["key"] is last:
                time.sleep(0.001)
        with queues.turn("another key"):
            assert served == []
    assert served == [0, 1, 2, 3, 4]
    assert not queues._last
