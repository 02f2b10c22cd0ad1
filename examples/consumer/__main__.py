import argparse
import os
import secrets
from contextlib import suppress
from pathlib import Path

from formcenter_client import FormCenter

from .server import Hall, Server

SETTINGS = ("FORMCENTER_URL", "APP_KEY", "APP_SECRET", "WEBHOOK_SECRET")

parser = argparse.ArgumentParser("consumer", epilog=f"Reads {', '.join(SETTINGS)} from the environment.")
parser.add_argument("--school", type=int, required=True, help="the school of the one person who can log in")
parser.add_argument("--port", type=int, default=8100)
parser.add_argument("--database", type=Path, default=Path("hall.sqlite3"))
options = parser.parse_args()
if unset := [name for name in SETTINGS if not os.environ.get(name)]:
    parser.error(f"set {', '.join(unset)}")

url, app_key, app_secret, webhook_secret = (os.environ[name] for name in SETTINGS)
login = f"clerk:{secrets.token_hex(8)}"
hall = Hall(FormCenter(url, app_key, app_secret), webhook_secret, options.database, {login: options.school})
with Server(hall, options.port) as server, suppress(KeyboardInterrupt):
    print(f"HALL=http://{login}@127.0.0.1:{server.server_port}", flush=True)  # noqa: T201
    server.serve_forever()
