"""Print pip constraints that hold each dependency to the lowest version that is declared.

python scripts/lowest_versions.py > constraints.txt
"""

import re
import tomllib
from pathlib import Path

FLOOR = re.compile(r"([\w.-]+)(?:\[.*\])?>=([\w.]+)")


def main():
    text = (Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8")
    project = tomllib.loads(text)["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for floor in filter(None, map(FLOOR.match, group)):
            print(f"{floor[1]}=={floor[2]}")


if __name__ == "__main__":
    main()
