"""The rule that work on a page starts from."""

import itertools
import os
from typing import NamedTuple

from plainweb.extract.page import Page
from plainweb.rules import RuleStore
from plainweb.rules.store import builtin_paths
from plainweb.service.authoring.drafting import dump, host_of, name_for
from plainweb.service.authoring.saving import OnDisk, read_file


class Start(NamedTuple):
    text: str
    # The user's own file, where the text is that.
    file: OnDisk | None = None


def start_for(page: Page, store: RuleStore) -> Start:
    """The user's rule for the page, or else a new one, which extends the built-in rule if one matches."""
    assert page.url
    rule = store.current.match(page)
    paths = {file.rule.name: file.path for file in store.files}
    if rule and rule.name in paths and (file := read_file(paths[rule.name])):
        return Start(file.text, file)
    name, hosts = _free_name(name_for(page.url), store), {"hosts": [host_of(page.url)]}
    if rule is None:
        return Start(dump({"version": 1, "name": name, "match": hosts}))
    if rule.match.get("hosts"):
        keys = {"version": 1, "name": rule.name, "extends": rule.name}
        return Start(f"# Adds to the built-in rule {rule.name}, and takes its place.\n{dump(keys)}")
    # What is picked on one site need not hold wherever its platform runs.
    keys = {"version": 1, "name": name, "extends": rule.name, "match": {**hosts, **rule.match}}
    return Start(f"# Adds to the built-in rule {rule.name}, on this site alone.\n{dump(keys)}")


def _free_name(wanted: str, store: RuleStore) -> str:
    taken = {*builtin_paths(), *(file.rule.name for file in store.files)}
    names = itertools.chain([wanted], (f"{wanted[:70]}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken and not os.path.lexists(store.folders[0] / f"{name}.yaml"))
