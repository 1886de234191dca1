"""An API that Rails scaffolds from two models, with a colleague's config.

Needs Debian's ruby-railties, ruby-activerecord, ruby-sqlite3 and puma.
"""

import os
import shutil
from pathlib import Path

GEMS = ("railties", "activerecord", "sqlite3", "puma")
SKIPPED = ("bundle", "git", "test", "spring", "listen", "bootsnap", "active-job")
CONFIG = ("Config", "name:string:uniq", "timeout:integer")
ROUTE = ("Route", "name:string:uniq", "config:references")


def start(host):
    port = host.port()
    env = {"PATH": os.environ["PATH"], "HOME": str(host.dir), "LANG": "C.UTF-8"}

    def rails(*arguments):
        host.run("rails", *arguments, cwd=host.dir, env=env)

    rails("new", ".", "--api", "--minimal", *(f"--skip-{part}" for part in SKIPPED))
    (host.dir / "Gemfile").write_text("".join(f'gem "{gem}"\n' for gem in GEMS))
    rails("generate", "scaffold", *CONFIG)
    rails("generate", "scaffold", *ROUTE)
    for model in ("config.rb", "route.rb"):
        shutil.copy(Path(__file__).with_name(model), host.dir / "app/models")
    env |= {"RAILS_ENV": "production", "SECRET_KEY_BASE": "throwaway-key-1"}
    rails("db:migrate")
    host.spawn("rails", "server", "--binding=127.0.0.1", f"--port={port}", env=env)

    url = f"http://127.0.0.1:{port}"
    host.wait_for(f"{url}/configs")
    host.send("POST", f"{url}/configs", json={"config": {"name": "legacy", "timeout": 1}})
    return {"RAILS_URL": url}
