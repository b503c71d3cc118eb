"""Does to a profile what Hermes does, with Hermes's own code. Each line of input is a request, and gets one line back."""

import json
import os
import socket
import sys


def refuse(*_, **__):
    raise OSError("this test is offline")


socket.socket.connect = socket.getaddrinfo = refuse

from hermes_cli import config, runtime_provider  # noqa: E402


def resolve():
    """The settings as Hermes uses them, and the host to which it would send which key."""
    from tools.approval import _normalize_approval_mode

    settings = config.load_config()
    providers = config.get_compatible_custom_providers(settings)
    settings["providers"] = {entry["name"]: entry["base_url"] for entry in providers}
    settings["approvals"]["mode"] = _normalize_approval_mode(settings["approvals"]["mode"])
    for key in ("custom_providers", "_config_version"):
        settings.pop(key, None)
    try:
        runtime = runtime_provider.resolve_runtime_provider()
        endpoint = f"{runtime['base_url']} {runtime['api_key']}"
    except Exception as error:
        endpoint = type(error).__name__
    return {"settings": settings, "endpoint": endpoint}


def sync_skills():
    from tools import skills_sync

    skills_sync.sync_skills(quiet=True)


def run_jobs():
    from cron import jobs

    for job in jobs.list_jobs(include_disabled=True):
        jobs.resume_job(job["id"])
        jobs.mark_job_run(job["id"], False, "no model")


def edit_job(name, field, value):
    from cron import jobs

    jobs.update_job(name, {field: value})


def save(key, value):
    """As `hermes tools` and `hermes mcp add` write, since `config set` takes no list or mapping."""
    settings = config.read_raw_config()
    config._set_nested(settings, key, value)
    config.save_config(settings)


ACTIONS = {
    "resolve": resolve,
    "set": config.set_config_value,
    "save": save,
    "migrate": lambda: config.migrate_config(interactive=False, quiet=True),
    "resave": lambda: config.save_config(config.load_config()),
    "write-defaults": lambda: config.save_config(config.load_config(), strip_defaults=False),
    "sync-skills": sync_skills,
    "run-jobs": run_jobs,
    "edit-job": edit_job,
}

for line in sys.stdin:
    home, action, *arguments = json.loads(line)
    # Hermes caches what it has read, so each request gets a process of its own.
    if os.fork() == 0:
        answer = os.fdopen(os.dup(1), "w")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.environ["HERMES_HOME"] = home
        try:
            print(json.dumps({"result": ACTIONS[action](*arguments)}, default=str), file=answer, flush=True)
        except BaseException as error:
            print(json.dumps({"error": repr(error)}), file=answer, flush=True)
        os._exit(0)
    os.wait()
