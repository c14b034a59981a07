// Asks workdir for the repo, and gives each band what it is owed.
import { execFileSync } from "node:child_process";

interface Answer {
  path: string;
  confidence: "high" | "medium" | "low" | "none";
  /** A pinned plain folder has none. */
  repo: { project: string } | null;
  remedy: string | null;
}

// Without --no-record, asking would count as a visit to this folder.
const output = execFileSync("workdir", ["--json", "--no-record"], { encoding: "utf8" });
const answer = JSON.parse(output) as Answer;
switch (answer.confidence) {
  case "high":
  case "medium":
    console.log(`acting on ${answer.repo?.project ?? "a folder"} in ${answer.path}`);
    break;
  case "low":
    console.error(`did you mean ${answer.path}? ${answer.remedy}`);
    process.exitCode = 1;
    break;
  case "none":
    console.error(`no repo: ${answer.remedy}`);
    process.exitCode = 1;
}
