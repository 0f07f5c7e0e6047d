//! Writes a failure as a lit test, which fails for as long as the fault is there.

use std::sync::LazyLock;

use regex::Regex;

use crate::bisection::Rewrite;
use crate::fault::{Failure, Kind};
use crate::judge::{self, refinement};
use crate::report::printable;
use crate::tools::Toolchain;

pub struct Test {
    pub text: String,
    pub lines_of_ir: usize,
}

pub fn render(tools: &Toolchain, failure: &Failure, rewrite: Option<&Rewrite>) -> Test {
    let Failure { module, pipeline, fault } = failure;
    let mut story = vec![format!("Once failed with {}: {}", fault.kind, fault.summary)];
    story.extend(rewrite.map(|rewrite| format!("The rewrite at fault was {rewrite}")));
    let mut text: String = story.iter().map(|line| comment(line)).collect();
    text.push('\n');

    if fault.kind == Kind::NotRefined {
        text += "; REQUIRES: alive-tv\n";
    }
    let opt = match (pipeline.loads_plugin, tools.plugin_is_ours()) {
        (false, _) => "opt".to_owned(),
        (true, true) => "%opt".to_owned(),
        (true, false) => {
            let flags = &tools.table.flags;
            let (variable, verify) = (quote(&flags.variable), quote(&flags.flag("verify")));
            format!("env {variable}={verify} opt -load-pass-plugin=%plugin")
        }
    };
    let optimise = format!("{opt} -passes={} -S %s -o %t.ll", quote(&pipeline.text));
    for command in commands(tools, failure, optimise) {
        text += &format!("; RUN: {command}\n");
    }
    if fault.kind == Kind::NotRefined {
        text += "; CHECK: {{^}}  0 incorrect transformations\n";
    }
    let ir = module.text().trim();
    Test {
        text: format!("{text}\n{ir}\n"),
        lines_of_ir: ir.lines().filter(|line| !line.is_empty()).count(),
    }
}

fn commands(tools: &Toolchain, failure: &Failure, optimise: String) -> Vec<String> {
    let limit = format!("timeout {}", tools.timeout.as_secs_f64().max(2.0));
    let build = |module: &str, program: &str| {
        let driver = if failure.module.needs_cxx_library() { "clang++" } else { "clang" };
        let flags: String = tools.link_flags.iter().map(|flag| quote(flag) + " ").collect();
        format!("{driver} -w -O0 {module} {flags}-lm -o {program}")
    };
    // lit's own shell cannot tell an exit status.
    let observe = |program: &str| {
        format!("sh -c '{limit} \"$0\" 2>&1; echo \"status $?\"' {program} > {program}.txt")
    };
    match failure.fault.kind {
        _ if judge::only_passdiff_sees(failure) => vec![comparison(tools, failure)],
        Kind::Crash | Kind::InvalidIr | Kind::StaleAnalysis => vec![optimise],
        Kind::Hang => vec![format!("{limit} {optimise}")],
        Kind::Unbuildable => vec![optimise, build("%t.ll", "%t.after")],
        Kind::WrongResult | Kind::ProgramHang => vec![
            optimise,
            build("%s", "%t.before"),
            build("%t.ll", "%t.after"),
            observe("%t.before"),
            observe("%t.after"),
            "diff %t.before.txt %t.after.txt".to_owned(),
        ],
        Kind::NotRefined => {
            let flags = refinement::flags().join(" ");
            vec![optimise, format!("alive-tv {flags} %s %t.ll | FileCheck %s")]
        }
    }
}

fn comparison(tools: &Toolchain, Failure { pipeline, .. }: &Failure) -> String {
    let passdiff = if tools.plugin_is_ours() { "%passdiff" } else { "passdiff" };
    let plugin = if pipeline.loads_plugin { "--plugin %plugin" } else { "--no-plugin" };
    let pass = quote(&pipeline.text);
    format!("{passdiff} compare %s --pass {pass} {plugin} --alive-seconds 0 --findings %t.findings")
}

/// One word for lit, which takes `%` for the start of a substitution.
fn quote(word: &str) -> String {
    shlex::try_quote(word).expect("arguments hold no NUL").replace('%', "%%")
}

/// lit and FileCheck would obey a keyword even in a line that only quotes a program's output.
fn comment(line: &str) -> String {
    static KEYWORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(RUN|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|RETRIES|END|CHECK[-A-Z]*)([:.])")
            .unwrap()
    });
    let line = printable(line).replace('\n', " ");
    format!("; {}\n", KEYWORD.replace_all(&line, "$1 $2"))
}
