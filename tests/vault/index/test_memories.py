import zlib

from tests.vault.corpus import START
from vault.index.memories import MemoryTable
from vault.records import Memory


def test_a_memory_comes_back_as_it_went_in():
    memory = Memory("é", 'a\0"\\ \ud800 北京', START, "Zoë", "fact", "s", "r", "t", {"n": [1, 2.5, None, {}]})
    table = MemoryTable()
    assert table[table.add(memory)] == memory


def test_ids_with_one_checksum_stay_apart():
    first, second = "plumless", "buckeroo"
    assert zlib.crc32(first.encode()) == zlib.crc32(second.encode())
    table = MemoryTable()
    table.add(Memory(first, "one", START))
    assert table.find(second) is None
    table.add(Memory(second, "two", START))
    table.remove(table.find(first))
    assert (table.find(first), table[table.find(second)].text, len(table)) == (None, "two", 1)
