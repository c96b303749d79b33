"""The package works once installed, far from the checkout."""

import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support.gateway import BIN, MARKDOWN, ROOT, clean_environment


def run(*command, **arguments):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_package_serves_and_converts(source, tmp_path, program, start_gateway):
    project = tmp_path / "project"
    for folder in ("addons", "rules"):
        shutil.copytree(ROOT / folder, project / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, project)
    if source == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=project)
        [requirement] = tmp_path.glob("*.whl")
    else:
        git = [program("git"), "-C", project, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
        run(*git, "init")
        run(*git, "add", ".")
        run(*git, "commit", "--no-gpg-sign", "-m", "Test")
        requirement = f"git+{project.as_uri()}"

    # The dependencies are borrowed, as the tests have no network. A path in a .pth file brings no editable install.
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    [packages] = venv.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    install = ["pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache"]
    run(BIN / "uv", *install, "--python", venv / "bin" / "python", requirement)
    shutil.rmtree(project)

    plainweb, outside = venv / "bin" / "plainweb", {"cwd": tmp_path, "env": clean_environment(PLAINWEB_HOME=tmp_path)}
    where = run(venv / "bin" / "python", "-c", "import plainweb; print(plainweb.__file__)", **outside)
    assert where.startswith(str(packages))
    assert "# Hello" in run(plainweb, "convert", "-", input="<h1>Hello</h1><p>World</p>", **outside)
    gateway = start_gateway(command=[plainweb, "serve", "--listen", "127.0.0.1:0"])
    gateway.wait_for_log(r"Converting: .*wikipedia\.org")
    assert "# Brewing tea" in gateway.request("/demo", headers=MARKDOWN).text


def test_importing_the_package_loads_no_server():
    loaded = run(sys.executable, "-c", "import plainweb, sys; print(*sys.modules)").split()
    assert not {"mitmproxy", "fastapi", "starlette"} & set(loaded)


def test_the_lock_file_holds_pins_alone():
    lines = [line for line in (ROOT / "requirements.lock").read_text().splitlines() if not line.startswith("#")]
    assert lines
    assert all("==" in line and "/" not in line for line in lines)
