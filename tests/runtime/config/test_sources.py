import pytest

from runtime.config import FLAGS, RuntimeConfig
from runtime.config.sources import parse_assignments, printable, resolve_config
from vault.errors import InvalidInputError


@pytest.fixture
def toml(tmp_path):
    def write(text):
        (tmp_path / "fieldwalk.toml").write_text(text)
        return tmp_path / "fieldwalk.toml"

    return write


def test_each_source_beats_the_weaker_ones(toml):
    file = toml("unified_ingest = false")
    environ = {"FIELDWALK_UNIFIED_INGEST": "true"}
    ladder = [
        resolve_config(),
        resolve_config("recommended"),
        resolve_config("recommended", file),
        resolve_config("recommended", file, environ),
        resolve_config("recommended", file, environ).with_flips({"unified_ingest": False}),
        resolve_config("recommended", file, {}, ["unified_ingest=true"]).with_flips(
            {"unified_ingest": False}
        ),
    ]
    assert [(step.config.unified_ingest, step.origins["unified_ingest"]) for step in ladder] == [
        (False, "default"),
        (True, "profile recommended"),
        (False, f"file {file}"),
        (True, "environment FIELDWALK_UNIFIED_INGEST"),
        (False, "live flip"),
        (True, "--set"),
    ]


def test_set_beats_the_environment():
    assert resolve_config(environ={"FIELDWALK_MAX_K": "5"}, assignments=["max_k=7"]).config.max_k == 7


def test_a_file_may_name_the_profile_unless_one_is_given(toml):
    file = toml('profile = "recommended"')
    assert all(getattr(resolve_config(file=file).config, flag) for flag in FLAGS)
    assert not any(getattr(resolve_config("baseline", file).config, flag) for flag in FLAGS)


def test_values_take_the_type_of_their_setting():
    words = [
        "reader=none",
        "max-k=7",
        "allowed_hosts=a.test, b.test",
        'drives=[{"text": "x=y"}]',
        "database_url=",
    ]
    config = RuntimeConfig(**parse_assignments(words))
    assert (config.reader, config.max_k, config.allowed_hosts) == ("none", 7, ("a.test", "b.test"))
    assert (config.drives[0].text, config.database_url) == ("x=y", None)


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        ({"assignments": ["unified_injest=true"]}, "did you mean unified_ingest"),
        ({"environ": {"FIELDWALK_UNIFED_INGEST": "1"}}, "did you mean FIELDWALK_UNIFIED_INGEST"),
        ({"assignments": ["unified_ingest"]}, "KEY=VALUE"),
        ({"assignments": ["drives=[{"]}, "drives is not valid JSON"),
        ({"assignments": ["data=here"]}, "give it as --data"),
        ({"environ": {"FIELDWALK_MAX_K": "many"}}, r"max_k \(environment FIELDWALK_MAX_K\).*integer"),
        ({"profile": "fast"}, "baseline, recommended"),
    ],
)
def test_a_mistake_names_its_cause(sources, message):
    with pytest.raises(InvalidInputError, match=message):
        resolve_config(**sources)


@pytest.mark.parametrize(
    ("text", "message"), [("embeder = 'x'", "did you mean embedder"), ("a = ", "not valid TOML")]
)
def test_a_mistake_in_the_file_names_the_file(toml, text, message):
    with pytest.raises(InvalidInputError, match=f"fieldwalk.toml.*{message}"):
        resolve_config(file=toml(text))


def test_variables_that_kubernetes_adds_are_reported_and_not_fatal():
    environ = {"FIELDWALK_PORT_8000_TCP": "x", "FIELDWALK_DATA": "here", "PATH": "/bin"}
    assert resolve_config(environ=environ).ignored == ("FIELDWALK_PORT_8000_TCP",)


def test_secrets_are_masked():
    words = ["database_url=host=db password=hunter2", "embedder_model=http://ada:hunter2@127.0.0.1/v1"]
    shown = printable(resolve_config(assignments=words).config)
    assert "hunter2" not in str(shown)
    assert shown["embedder_model"].endswith("@127.0.0.1/v1")
