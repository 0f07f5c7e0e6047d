//! `print<plugin>`, by which `passdiff` learns a plugin's passes. `docs/passdiff.md` has the
//! format.

use std::io::{self, Write};

use crate::plugin::Plugin;
use crate::{Mode, Pass};

pub const PRINTER: Pass = Pass {
    is_printer: true,
    ..Pass::module("plugin", |_, _, log| _ = io::stdout().write_all(text(log.plugin()).as_bytes()))
        .required()
};

fn text(plugin: &Plugin) -> String {
    let mut lines = vec![
        format!("plugin {}", plugin.name.to_string_lossy()),
        format!("flag-prefix {}", plugin.flag_prefix),
        format!("flag-variable {}", plugin.flag_variable()),
    ];
    for pass in plugin.passes {
        if pass.is_printer {
            lines.push(format!("printer {}", pass.full_name()));
            continue;
        }
        let unit = if pass.is_for_modules() { "module" } else { "function" };
        lines.push(format!("{unit}-pass {}", pass.name));
        lines.extend(pass.preparation.map(|pipeline| format!("preparation {pipeline}")));
        lines.extend(modes(pass).into_iter().map(|mode| mode_line(pass, mode)));
    }
    lines.join("\n") + "\n"
}

fn modes(pass: &Pass) -> Vec<Mode> {
    let plain = pass.parameters.iter().filter(|word| !word.ends_with('='));
    let others = pass.modes.map_or_else(|| plain.map(|word| Mode::new(word)).collect(), Vec::from);
    [Mode::new("")].into_iter().chain(others).collect()
}

fn mode_line(pass: &Pass, Mode { parameters, built_in }: Mode) -> String {
    let parameters = if parameters.is_empty() { String::new() } else { format!("<{parameters}>") };
    let built_in = built_in.or(pass.built_in).map(|it| format!(" {it}")).unwrap_or_default();
    format!("mode {}{parameters}{built_in}", pass.name)
}
