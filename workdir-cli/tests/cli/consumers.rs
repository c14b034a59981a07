//! Programs in other languages: the JSON Schemas, `--app` and the examples.

use serde_json::{Value, json};

use crate::log::stray;
use crate::sandbox::{Sandbox, has};

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs");
const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

/// The published schema lets a later release add fields. This one does not, so none goes unlisted.
fn closed(mut schema: Value) -> Value {
    if let Value::Object(fields) = &mut schema {
        fields.values_mut().for_each(|value| *value = closed(value.take()));
        if fields.contains_key("required") {
            fields.insert("additionalProperties".to_owned(), json!(false));
        }
    }
    schema
}

fn assert_fits(name: &str, output: &Value) {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    let address = |name| format!("file:///{name}.schema.json");
    for name in ["answer", "status", "log"] {
        let text = std::fs::read(format!("{DOCS}/{name}.schema.json")).unwrap();
        let schema = closed(serde_json::from_slice(&text).unwrap());
        compiler.add_resource(&address(name), schema).unwrap();
    }
    let index = compiler.compile(&address(name), &mut schemas).unwrap();
    schemas.validate(output, index).unwrap_or_else(|error| panic!("{error:#}"));
}

#[test]
fn real_answers_fit_the_schema() {
    let sandbox = Sandbox::new();
    sandbox.worktree("fix", "api");
    sandbox.remote("api", "git@git.test:acme/api");
    sandbox.write("broken/.git", "junk");
    let asks = [
        ("", ""),
        ("fix", ""),
        ("", ""),
        ("broken", ""),
        ("web", "-- npm ci"),
        ("api", "-- npm ci"),
        ("api", "-- ls"),
    ];
    for (folder, command) in asks {
        let answer = sandbox.run(folder, &format!("--json {command}")).json();
        assert_fits("answer", &answer);
    }
}

#[test]
fn a_real_board_and_log_fit_their_schemas() {
    let sandbox = Sandbox::new();
    let check = |verb| {
        let output = sandbox.run("", &format!("{verb} --json")).json();
        assert_fits(verb, &output);
        output
    };
    assert_eq!((&check("status")["checkouts"], check("log")), (&json!([]), json!([])));

    sandbox.worktree("api-fix", "api");
    sandbox.write("~/notes/a", "");
    sandbox.run("", "bind web ../../notes");
    assert_eq!(["1", "2"].map(|id| stray(&sandbox, "s", "a", id)), [true, false]);
    let bare = json!({"at": 0, "agent": "pi", "code": "c", "outcome": "noted"});
    let log = "~/.coily/log.jsonl";
    sandbox.write(log, &format!("{}{bare}\n", sandbox.read(log)));
    assert!(check("status")["checkouts"].as_array().unwrap().len() >= 3);
    assert_eq!(check("log").as_array().unwrap().len(), 3);
}

#[test]
fn an_app_has_its_own_variable_folder_and_remedies() {
    let sandbox = Sandbox::new();
    let mut ask = sandbox.command("", "--app ward --name");
    sandbox.finish(ask.env("WARD_PRIMARY_DIR", "api")).assert_prints("api\n");
    sandbox.run("", "--app ward").assert_fails(1, "workdir --app ward bind");
    sandbox.finish(sandbox.command("", "bind web").env("WORKDIR_APP", "ward"));
    assert!(sandbox.path("~/.ward/session").exists() && !sandbox.path("~/.coily").exists());
}

#[test]
fn the_examples_branch_on_the_band_and_record_nothing() {
    for (runner, file) in [("python3", "which_repo.py"), ("tsx", "which_repo.ts")] {
        if !has(runner) {
            continue;
        }
        let sandbox = Sandbox::new();
        let run = |folder| {
            let ran =
                sandbox.finish(sandbox.program(runner, folder).arg(format!("{EXAMPLES}/{file}")));
            format!("{} {}{}", ran.code, ran.out, ran.err)
        };
        assert_eq!(run("api"), "0 acting on api in /home/u/projects/org/api\n");
        assert!(run("").starts_with("1 no repo: "));
        sandbox.run("", "touch web");
        assert!(run("").starts_with("1 did you mean /home/u/projects/org/web? "));
    }
}
