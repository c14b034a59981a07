"""A guard hook as people write one today, for the benchmark to compare with."""

import json
import subprocess
import sys
from pathlib import Path

payload = json.load(sys.stdin)
git = ["git", "-C", payload["cwd"], "rev-parse", "--show-toplevel"]
top = subprocess.run(git, capture_output=True, text=True, check=False).stdout.strip()
command = payload["tool_input"].get("command", "")
if "npm " in command and not Path(top, "package.json").exists():
    sys.exit(2)
