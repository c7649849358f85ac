import pytest

from fieldwalk import FieldwalkError

GUIDE = b"# Guide\n\nThe gate opens at nine.\n"
CHAT = b"03/04/2024, 10:00 - Ada: The gate is green.\n03/04/2024, 10:01 - Bo: Good.\n"


@pytest.fixture(params=["client", "async_client"])
def served(request):
    return request.getfixturevalue(request.param)


def test_documents_are_imported_listed_and_deleted(served, space, tmp_path):
    (tmp_path / "guide.md").write_bytes(GUIDE)
    assert served.import_file(tmp_path / "guide.md", space=space, dry_run=True).added == 1
    assert list(served.documents(space=space)) == []
    served.import_file(tmp_path / "guide.md", space=space, base_url="https://docs.example/", path="a/b.html")
    served.import_file("other.md", b"The bus is late.", space=space)
    assert {each.name for each in served.documents(space=space, page_size=1)} == {"guide.md", "other.md"}
    [guide] = served.documents(space=space, name="guide.md")
    assert (guide.passages, guide.url) == (1, "https://docs.example/a/b.html")
    assert served.preview_delete(space=space, document_id=guide.id).memories == 1
    served.delete_document(guide.id, space=space)
    assert [each.text for each in served.list(space=space)] == ["The bus is late."]


@pytest.mark.parametrize(("order", "month"), [("dmy", 4), ("mdy", 3)])
def test_an_import_takes_the_order_of_dates(client, space, order, month):
    client.import_file("chat.txt", CHAT, space=space, date_order=order)
    assert {each.at.month for each in client.list(space=space)} == {month}


def test_a_file_that_cannot_be_read_is_named(served, space, tmp_path):
    with pytest.raises(FieldwalkError, match=r"cannot read .*gone\.md"):
        served.import_file(tmp_path / "gone.md", space=space)


def test_sessions_are_listed_and_their_turns_carry_their_sources(memory, space):
    told = memory.chat("The gate opens at nine.", space=space, session="a")
    asked = memory.chat("When does the gate open?", space=space, session="b")
    listed = [(each.session, each.title) for each in memory.sessions(space=space, page_size=1)]
    assert listed == [("b", "When does the gate open?"), ("a", "The gate opens at nine.")]
    last, first = memory.turns(space=space)
    assert (last.citations, last.answer, first.memory_id) == (asked.citations, asked.answer, told.memory_id)


def test_an_unknown_document_is_not_found(memory, space):
    assert list(memory.documents(space=space)) == []
    with pytest.raises(FieldwalkError) as raised:
        memory.delete_document("nothing", space=space)
    assert raised.value.code == "not_found"
