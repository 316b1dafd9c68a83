"""The files in deploy/, as far as they can be checked with no container engine and no running systemd."""

import json
import re
import shlex
import subprocess
import tomllib

import typer

from bot.cli import app
from bot.settings import Settings
from tests.conftest import ROOT
from tests.servers import program

DEPLOY = ROOT / "deploy"


def accepted(arguments):
    name, *rest = arguments
    return typer.main.get_command(app).commands[name].make_context(name, rest).params


def test_systemd_finds_nothing_wrong_with_the_unit(tmp_path, empty):
    unit = (DEPLOY / "rescatter@.service").read_text().replace("/opt/rescatter/bin/rescatter", empty.command()[0])
    (file := tmp_path / "rescatter@web.service").write_text(unit)
    run = subprocess.run([program("systemd-analyze"), "verify", file], capture_output=True, text=True)
    assert (run.returncode, "rescatter" in run.stderr) == (0, False), run.stderr


def test_compose_accepts_its_file_and_demands_the_secrets():
    command = [program("docker-compose"), "-f", DEPLOY / "compose.yaml", "--env-file", "/dev/null", "--profile", "*"]
    command += ["config", "--format", "json"]
    assert b"in deploy/.env" in subprocess.run(command, env={}, capture_output=True).stderr
    services = json.loads(subprocess.check_output(command, env={"S3_SECRET": "a", "POSTGRES_PASSWORD": "b"}))[
        "services"
    ]
    assert all(accepted(services[name]["command"]) for name in ("admin", "slack"))
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", ())} == {"127.0.0.1"}


def test_the_dockerfile_copies_all_that_the_wheel_needs_and_runs_a_real_command():
    text = (DEPLOY / "Dockerfile").read_text()
    copied = {name for line in re.findall("^COPY (.*)", text, re.MULTILINE) for name in shlex.split(line)[:-1]}
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert copied == {*packages["packages"], "pyproject.toml", "README.md", "constraints.txt"}
    assert copied == set(re.findall("^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE))
    assert accepted(json.loads(re.search("^CMD (.*)", text, re.MULTILINE)[1]))["port"] == 7860


def test_every_variable_that_they_set_is_a_setting():
    named = {name for file in DEPLOY.glob("[!.]*.*") for name in re.findall(r"RESCATTER_(\w+)", file.read_text())}
    named |= set(re.findall(r"RESCATTER_(\w+)", (DEPLOY / "Dockerfile").read_text()))
    assert set() < {name.lower() for name in named} <= Settings.model_fields.keys()
