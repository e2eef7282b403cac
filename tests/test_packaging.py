"""The wheel has one import name and works outside the checkout, with or without symbolic links."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DOMAIN_PACKAGES = ("bigspa", "corpora", "grammars", "pcfg", "tagging")
ROOT_FILES = ("cli.py", "pyproject.toml", "README.md", "LICENSE", ".gitignore")
# Also asserts that no module comes from another installation, such as the editable one.
POSTERIOR_SCRIPT = """if True:
    import sys, satzbau
    print(satzbau.posterior(jobs=1).winner)
    modules = [module for name, module in sys.modules.items() if name.startswith("satzbau")]
    assert all(module.__file__.startswith(sys.argv[1]) for module in modules)
"""


def run_python(*arguments, directory, python_path=""):
    environment = os.environ | {"PYTHONPATH": str(python_path)}
    command = [sys.executable, *arguments]
    result = subprocess.run(
        command, cwd=directory, env=environment, capture_output=True, encoding="utf-8", timeout=300
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def copy_checkout(destination):
    ignore = shutil.ignore_patterns("__pycache__")
    for name in ("satzbau", *DOMAIN_PACKAGES):
        shutil.copytree(ROOT / name, destination / name, symlinks=True, ignore=ignore)
    for name in ROOT_FILES:
        shutil.copy(ROOT / name, destination)
    return destination


def build_wheel(checkout):
    run_python("-m", "hatchling", "build", "--target", "wheel", directory=checkout)
    (path,) = (checkout / "dist").glob("*.whl")
    return path


def list_members(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return sorted(archive.namelist())


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return copy_checkout(tmp_path_factory.mktemp("checkout"))


@pytest.fixture(scope="module")
def wheel(checkout):
    return build_wheel(checkout)


@pytest.fixture
def checkout_without_links(tmp_path):
    """Return a checkout as git writes it on Windows: each link is a text file with its target."""
    directory = copy_checkout(tmp_path)
    for name in DOMAIN_PACKAGES:
        link = directory / "satzbau/core" / name
        link.unlink(missing_ok=True)
        link.write_text(f"../../{name}")
    return directory


def test_wheel_has_only_one_import_name(wheel):
    names = {member.partition("/")[0] for member in list_members(wheel)}
    assert {name for name in names if not name.endswith(".dist-info")} == {"satzbau"}


def test_wheel_contains_every_source_and_data_file_once(checkout, wheel):
    expected = [
        f"{'' if name == 'satzbau' else 'satzbau/core/'}{path.relative_to(checkout).as_posix()}"
        for name in ("satzbau", *DOMAIN_PACKAGES)
        for path in (checkout / name).rglob("*")
        if path.is_file() and not path.match("satzbau/core/" + path.stem)
    ]
    assert {"satzbau/py.typed", "satzbau/core/grammars/sov_v2.cfg"} < set(expected)
    assert [name for name in list_members(wheel) if ".dist-info/" not in name] == sorted(expected)


def test_installed_wheel_ignores_user_modules_named_like_domain_packages(wheel, tmp_path, write):
    site = tmp_path / "site"
    options = ("--no-deps", "--no-index", "--no-compile", "--target", site)
    run_python("-m", "pip", "install", *options, wheel, directory=tmp_path)
    for name in DOMAIN_PACKAGES:
        write(f"project/{name}.py", f"raise RuntimeError('the user\\'s {name}.py was imported')")
    script = write("project/analyse.py", POSTERIOR_SCRIPT)
    assert run_python(script, site, directory=script.parent, python_path=site) == "sov_v2\n"


def test_sdist_builds_same_wheel(checkout, wheel, tmp_path):
    run_python("-m", "hatchling", "build", "--target", "sdist", "-d", tmp_path, directory=checkout)
    (sdist,) = tmp_path.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        archive.extractall(tmp_path / "source")
    (source,) = (tmp_path / "source").iterdir()
    assert list_members(build_wheel(source)) == list_members(wheel)


def test_checkout_without_links_runs_cli(checkout_without_links):
    output = run_python("cli.py", "posterior", "--jobs", "1", directory=checkout_without_links)
    assert "sov_v2" in output


def test_checkout_without_links_builds_same_wheel(checkout_without_links, wheel):
    assert list_members(build_wheel(checkout_without_links)) == list_members(wheel)
