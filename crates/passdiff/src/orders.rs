//! What passdiff and its compiler wrappers tell each other, through the files of one folder: orders
//! go in, and a record of each compilation comes out.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// The folder that both sides know.
#[derive(Clone)]
pub struct Exchange(pub PathBuf);

/// What stays the same through all the builds of a project.
#[derive(Clone, Serialize, Deserialize)]
pub struct Compilers {
    pub clang: PathBuf,
    pub rustc: Option<PathBuf>,
    pub plugin: PathBuf,
    /// The variable from which the plugin reads its flags, and the beginning of their names.
    pub flag_variable: String,
    pub flag_prefix: String,
    /// The user's own tree, to which nothing may be written.
    pub original: PathBuf,
    /// Where the copy stands while it is built or run.
    pub tree: PathBuf,
    /// Whether there will be more builds, for which objects are worth keeping.
    pub keeps_objects: bool,
}

/// How to compile each unit of one build.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Orders {
    pub usual: Setting,
    /// By the units' ids.
    pub special: BTreeMap<String, Setting>,
}

/// How to compile one unit. The default is without the plugin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Setting {
    pub loads_plugin: bool,
    pub plugin_flags: Vec<String>,
    /// For `-opt-bisect-limit`.
    pub pass_limit: Option<u32>,
    /// A pattern for the passes whose remarks are kept.
    pub remarks: Option<String>,
    /// Unoptimised, and with checks for undefined behaviour.
    pub is_sanitized: bool,
    /// Where to leave the unit's IR as it is before any pass.
    pub input_file: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnitKind {
    /// One file of C or C++.
    File,
    Crate,
    /// A link step that optimises.
    LtoLink,
    Link,
}

/// One run of a compiler or a linker, as its wrapper saw it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Unit {
    /// The same in every build of the project.
    pub id: String,
    /// For people: the source's path, or the program's.
    pub name: String,
    pub kind: UnitKind,
    /// Such as `O2`.
    pub level: String,
    pub directory: PathBuf,
    /// The build's own, without those that a [`Setting`] adds.
    pub arguments: Vec<String>,
    /// That of a crate, whose code may read it.
    pub environment: Vec<(String, String)>,
    /// The object, library or program that it makes.
    pub product: PathBuf,
    /// The files whose absence makes the build run it again.
    pub outputs: Vec<PathBuf>,
    /// Of the product.
    pub digest: Option<u64>,
    pub cpu_seconds: f64,
    /// What the plugin's flags and `-opt-bisect-limit` had it print.
    pub log: String,
}

impl Unit {
    /// Whether it is a link step that rustc has run.
    pub fn is_for_rustc(&self) -> bool {
        self.arguments.iter().any(|argument| argument.ends_with(".rcgu.o"))
    }
}

impl Exchange {
    /// The folder that holds the copy, and whatever a build puts beside that.
    pub fn site(&self) -> PathBuf {
        self.0.join("site")
    }

    pub fn wrappers(&self) -> PathBuf {
        self.0.join("bin")
    }

    pub fn objects(&self) -> PathBuf {
        self.0.join("objects")
    }

    pub fn remarks(&self) -> PathBuf {
        self.0.join("remarks")
    }

    /// It exists once an object holds bitcode.
    pub fn lto_mark(&self) -> PathBuf {
        self.0.join("lto")
    }

    pub fn post(&self, compilers: &Compilers, orders: &Orders) -> Result<()> {
        let text = serde_json::to_vec(&(compilers, orders)).context("a path is not UTF-8")?;
        Ok(fs::write(self.0.join("orders.json"), text)?)
    }

    pub fn orders(&self) -> Result<(Compilers, Orders)> {
        Ok(serde_json::from_slice(&fs::read(self.0.join("orders.json"))?)?)
    }

    /// One write to a file that is open for appending keeps the wrappers' lines apart.
    pub fn record(&self, unit: &Unit) -> Result<()> {
        let mut log = File::options().create(true).append(true).open(self.0.join("units"))?;
        Ok(log.write_all((serde_json::to_string(unit)? + "\n").as_bytes())?)
    }

    /// The units since the last call, in the order in which they ended.
    pub fn take_units(&self) -> Result<Vec<Unit>> {
        let file = self.0.join("units");
        let text = fs::read_to_string(&file).unwrap_or_default();
        fs::write(file, "")?;
        text.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
    }
}

impl Compilers {
    /// A path as the user knows it.
    pub fn shown(&self, path: &Path) -> String {
        path.strip_prefix(&self.tree).unwrap_or(path).display().to_string()
    }
}

impl Orders {
    pub fn all(setting: Setting) -> Self {
        Self { usual: setting, special: BTreeMap::new() }
    }

    pub fn of(&self, id: &str) -> &Setting {
        self.special.get(id).unwrap_or(&self.usual)
    }

    /// Whether programs need the sanitizers' libraries.
    pub fn has_sanitizers(&self) -> bool {
        self.special.values().chain([&self.usual]).any(|setting| setting.is_sanitized)
    }
}

impl Setting {
    /// Whether passes or rewrites are counted, which needs them to come in one order.
    pub fn is_counted(&self) -> bool {
        self.pass_limit.is_some()
            || self.plugin_flags.iter().any(|it| it.contains("-rewrite-limit="))
    }

    pub fn with_flag(&self, flag: String) -> Self {
        Self {
            plugin_flags: self.plugin_flags.iter().cloned().chain([flag]).collect(),
            ..self.clone()
        }
    }
}
