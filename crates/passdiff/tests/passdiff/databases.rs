//! `view` and `reduce` take a file's flags from a compilation database.

use serde_json::json;

use crate::sandbox::{Sandbox, flawed};

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("include/body.h", "return a - B;");
    sandbox.write("src/minus.inc", "int minus(int a) {\n#include <body.h>\n}");
    let command = "cc -I../include -DB=1 -x c -c ../src/minus.inc";
    let database = json!([{"directory": ".", "file": "../src/minus.inc", "command": command}]);
    sandbox.write("build/compile_commands.json", &database.to_string());
    sandbox
}

#[test]
fn the_database_is_named_by_its_file_or_its_folder() {
    let sandbox = project();
    sandbox.run("view src/minus.inc -p build --pass sroa").expect(0).says("wrote minus.passdiff");
    let reduce = "reduce ./src/minus.inc --database build/compile_commands.json --seconds 0";
    sandbox.run(&format!("{reduce} {}", flawed("crash"))).expect(1).says("test.ll");
}

#[test]
fn wrong_use_names_the_cause() {
    let sandbox = project();
    sandbox.write("commands", &sandbox.read("build/compile_commands.json").replace("..", "."));
    for (arguments, cause) in [
        ("view ledger.c -p build", "does not list ledger.c"),
        ("reduce ledger.c -p src", "src/compile_commands.json: No such file"),
        ("view build/compile_commands.json", "add --database"),
        ("reduce src/minus.inc -p commands --pass sroa --json commands", "never overwritten"),
    ] {
        sandbox.run(arguments).expect(2).says(cause);
    }
}
