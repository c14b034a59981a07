"""Asks workdir for the repo, and gives each band what it is owed."""

import json
import subprocess
import sys


def main() -> None:
    # Without --no-record, asking would count as a visit to this folder.
    command = ["workdir", "--json", "--no-record"]
    answer = json.loads(subprocess.check_output(command))
    if answer["confidence"] == "none":
        sys.exit(f"no repo: {answer['remedy']}")
    if answer["confidence"] == "low":
        sys.exit(f"did you mean {answer['path']}? {answer['remedy']}")
    # A pinned plain folder has no `repo`.
    project = answer["repo"]["project"] if answer["repo"] else "a folder"
    print(f"acting on {project} in {answer['path']}")


if __name__ == "__main__":
    main()
