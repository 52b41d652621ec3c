import io
import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from seamline.cli.main import main
from seamline.detect.detector import Detector
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile
from seamline.service import lifecycle

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share fixtures, and the deep check's a parser, so they go to one process."""
    for item in items:
        group = "deep" if item.path.parent.name == "deep" else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def _apart_from_the_user(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEAMLINE_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("SEAMLINE_DEVICE", "cpu")
        patch.delenv("SEAMLINE_PRECISION", raising=False)
        # Or each daemon would put an icon in the tray of whoever runs the tests.
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"):
            patch.delenv(name, raising=False)
        # Some tests give a program another HOME, and the models should not be fetched again.
        from huggingface_hub.constants import HF_HOME

        patch.setenv("HF_HOME", HF_HOME)
        yield


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A user who has never run Seamline."""
    monkeypatch.setenv("SEAMLINE_HOME", str(tmp_path / "seamline home"))
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    os.mkdir(tmp_path / "user")
    yield tmp_path / "seamline home"
    lifecycle.stop()


@pytest.fixture(scope="session")
def fast():
    return Detector(Profile(catalogue.named("fast")))


@pytest.fixture(scope="session")
def balanced():
    return Detector(Profile(catalogue.named("balanced")))


@pytest.fixture(params=["fast", "balanced"])
def detector(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def tiny_server(tmp_path_factory):
    import tiny_models

    with tiny_models.hub(tmp_path_factory.mktemp("hub")) as server:
        yield server


@pytest.fixture
def tiny_hub(tiny_server, monkeypatch):
    """The hub has the models of tiny_models.py, and no others."""
    import tiny_models

    tiny_models.use(tiny_server, monkeypatch)
    return tiny_server


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command, and gives its exit status, standard output and standard error."""

    def run(*args, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = main([str(arg) for arg in args])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    """A real daemon with the model `fast`, in a home of its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEAMLINE_HOME", str(tmp_path_factory.mktemp("daemon")))
        catalogue.use("fast")
        yield lifecycle.start()
        lifecycle.stop()
