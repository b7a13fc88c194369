"""A small repository to search in, and the command line run against it in this process."""

import json

from tests.support.code import COSTS, PRICES
from twinwatch.cli import main

NET = '''\
def fetch_with_retry(url, attempts):
    """Download a page, and wait longer after each failure."""
    for attempt in range(attempts):
        try:
            return session.get(url, timeout=5)
        except Timeout:
            time.sleep(2**attempt)
    raise Unreachable(url)


# Erases stale entries.
def prune(folder, age):
    for file in folder.iterdir():
        if file.stat().st_mtime < time.time() - age:
            file.unlink()
'''
EDITED = PRICES.replace("load_prices", "load_rates").replace(
    "    return prices", "    audit.record(prices)\n    return prices"
)
SHOP = {"shop/prices.py": PRICES, "shop/costs.py": COSTS, "bank/rates.py": EDITED, "lib/net.py": NET}


def similar(capsys, root, *arguments):
    capsys.readouterr()
    assert main(["similar", str(root), *map(str, arguments), "--format", "json"]) == 0, capsys.readouterr().err
    return json.loads(capsys.readouterr().out)


def symbols(document):
    return [neighbor["symbol"] for neighbor in document["neighbors"]]
